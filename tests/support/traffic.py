"""Everything that a server sends to a page, and everything that the page asks for."""


class Traffic:
    def __init__(self, page):
        self.requested = []
        self._frames = []
        self._finished = []
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("websocket", lambda socket: socket.on("framereceived", self._keep_frame))
        page.on("requestfinished", self._keep_request)

    def received(self):
        """All WebSocket frames and response bodies, but for the app's fixed scripts and fonts."""
        responses = [request.response() for request in self._finished]
        bodies = [response.body() for response in responses if response.status == 200]
        return b"\n".join([*self._frames, *bodies]).decode(errors="replace")

    def _keep_frame(self, frame):
        self._frames.append(frame if isinstance(frame, bytes) else frame.encode())

    def _keep_request(self, request):
        if "/static/" not in request.url:
            self._finished.append(request)

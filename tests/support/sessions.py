"""A lead's session on a real server's WebSocket, with no browser to draw what it sends."""

from contextlib import contextmanager
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.support.waiting import PATIENCE_SECONDS
from workbench.web.sign_in import COOKIE


@contextmanager
def lead_session(server, study):
    """Gives a function from a page's name to the elements that the page is made of."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    cookie = {"Cookie": f"{COOKIE}={server.lead_link.rpartition('/')[2]}"}
    options = {"max_size": None, "open_timeout": PATIENCE_SECONDS, "ping_interval": None}
    with connect(address, additional_headers=cookie, proxy=None, **options) as socket:

        def elements_of(page):
            state = {"page_name": page, "query_string": urlencode({"study": study})}
            socket.send(BackMsg(rerun_script=state).SerializeToString())
            return _last_run(socket)

        yield elements_of


def _last_run(socket):
    by_place = {}
    while True:
        message = ForwardMsg.FromString(socket.recv(PATIENCE_SECONDS))
        if message.HasField("new_session"):
            by_place.clear()
        elif message.delta.HasField("new_element"):
            by_place[tuple(message.metadata.delta_path)] = message.delta.new_element
        elif (
            message.HasField("script_finished")
            and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        ):
            return [by_place[place] for place in sorted(by_place)]

"""The links that sign people in."""

import secrets
from urllib.parse import urlsplit

from workbench.domain.errors import WorkbenchError
from workbench.domain.names import clean_name
from workbench.domain.study import OWNER, Person, Role
from workbench.store import invites, queue
from workbench.workflows.access import Caller, StudyAccess, hash_token

JOIN_PATH = "/join"


def join_url(base_url: str) -> str:
    """What a token is appended to, to make a link."""
    try:
        parts = urlsplit(base_url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.path.strip("/") or parts.query or parts.fragment:
        raise WorkbenchError(
            "The base URL is the address of the app with no path, such as https://labels.example.org"
        )
    return f"{parts.scheme}://{parts.netloc}{JOIN_PATH}/"


def invite(access: StudyAccess, name: str, role: Role, base_url: str) -> str:
    """A link for one person. It replaces any earlier one, and their labels stay theirs."""
    name = clean_name(name, "a person")
    if name.casefold() == OWNER.name:
        raise WorkbenchError(f'"{name}" stands for whoever runs the server. Choose another name.')
    prefix, token = join_url(base_url), secrets.token_urlsafe(32)
    with access.write() as (session, study, _):
        # "Ana" typed again as "ana" is a new link for one person, not a second opinion.
        known = {earlier.casefold(): earlier for earlier in invites.invited(session, study.id)}
        name = known.get(name.casefold(), name)
        invites.revoke_invites(session, study.id, name)
        invites.add_invite(session, hash_token(token), Person(name, role, study.id))
    return prefix + token


def revoke(access: StudyAccess, name: str) -> None:
    """End a person's access at once. Their labels stay, and their open item goes to others."""
    name = clean_name(name, "a person")
    with access.write() as (session, study, _):
        people = invites.invited(session, study.id)
        if name not in people:
            known = ", ".join(people) or "nobody yet"
            raise WorkbenchError(f'Nobody called "{name}" was invited. Invited: {known}.')
        invites.revoke_invites(session, study.id, name)
        queue.release(session, study.id, name)


def owner_link(caller: Caller, base_url: str, *, revoke_earlier: bool = False) -> str:
    """A new link for the owner. Earlier ones cannot be shown again, as only hashes are kept."""
    prefix, token = join_url(base_url), secrets.token_urlsafe(32)
    with caller.write_as_owner() as session:
        if revoke_earlier:
            invites.revoke_invites(session, None, OWNER.name)
        invites.add_invite(session, hash_token(token), OWNER)
    return prefix + token

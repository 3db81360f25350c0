"""The links that sign people in."""

import secrets
from urllib.parse import urlsplit

from workbench.domain.errors import ChangedMeanwhileError, WorkbenchError
from workbench.domain.names import clean_name
from workbench.domain.study import OWNER, Person, Role
from workbench.domain.teammate import Teammate
from workbench.store import address, invites, queue
from workbench.workflows.access import Caller, StudyAccess, Transaction, hash_token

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


def find_teammate(access: StudyAccess, name: str) -> Teammate | None:
    """Whom a link in this name would go to, if it is someone that the study already knows."""
    with access.read() as transaction:
        return _known(transaction, _invitable(name))


def invite(access: StudyAccess, name: str, role: Role, base_url: str) -> str:
    """A link for one person. It replaces any earlier one, and their labels stay theirs."""
    return invite_as_seen(access, name, role, base_url, seen=find_teammate(access, name))


def invite_as_seen(
    access: StudyAccess, name: str, role: Role, base_url: str, *, seen: Teammate | None
) -> str:
    """As `invite`, provided that the name still stands for `seen`, which is None for a newcomer."""
    name, prefix, token = _invitable(name), join_url(base_url), secrets.token_urlsafe(32)
    with access.write() as transaction:
        session, study, _ = transaction
        known = _known(transaction, name)
        name = known.name if known else name
        if known != seen:
            raise ChangedMeanwhileError(
                f"No link was made: the access of {name} has changed in the meantime. "
                "Look at the list of people, and try again.",
                known,
            )
        invites.revoke_invites(session, study.id, name)
        invites.add_invite(session, hash_token(token), Person(name, role, study.id))
    return prefix + token


def revoke(access: StudyAccess, name: str) -> None:
    """End a person's access at once. Their labels stay, and their open item goes to others."""
    name = clean_name(name, "a person")
    with access.write() as (session, study, _):
        people = invites.invited(session, study.id)
        name = {each.casefold(): each for each in people}.get(name.casefold(), name)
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
    address.remember_address(caller.database, base_url)
    return prefix + token


def served_at(access: StudyAccess) -> str | None:
    """The address in the owner's latest link, where that is known."""
    with access.read():
        return address.last_address(access.caller.database)


def _invitable(name: str) -> str:
    name = clean_name(name, "a person")
    if name.casefold() == OWNER.name:
        raise WorkbenchError(f'"{name}" stands for whoever runs the server. Choose another name.')
    return name


def _known(transaction: Transaction, name: str) -> Teammate | None:
    """A name typed again in another case is the same person, and not a second opinion."""
    session, study, _ = transaction
    for person, has_link in invites.invited(session, study.id).values():
        if person.name.casefold() == name.casefold():
            return Teammate(person.name, person.role, has_link)
    authors = invites.label_authors(session, study.id)
    return next(
        (Teammate(a, None, False) for a in authors if a.casefold() == name.casefold()), None
    )

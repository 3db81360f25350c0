"""An import that is under way: stored step by step, out of every reader's sight."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from sqlmodel import Session

from workbench.domain.errors import WorkbenchError
from workbench.domain.imports import Imported, ImportNote
from workbench.domain.study import Study
from workbench.formats.records.problems import Problems
from workbench.store import criteria, imports, reviews
from workbench.workflows.access import StudyAccess
from workbench.workflows.long_writes import Steps, one_at_a_time


@dataclass
class Staging:
    access: StudyAccess
    steps: Steps
    study: Study
    id: int
    began_at: datetime
    """Every label that the import has not seen is later than this."""
    problems: Problems = field(default_factory=Problems)
    outcome: Imported = field(default_factory=Imported)
    doubts: list[ImportNote] = field(default_factory=list)
    """What the lead must agree to before it is shown."""
    same_items: dict[str, str] = field(default_factory=dict)
    """Ids in the file, each with that of the stored item which it stands for."""
    batch: int | None = None
    """The triaged batch whose outputs its labels are for."""
    release_ids: dict[str, str] = field(default_factory=dict)
    """Ids in the file that another system's outputs have, each with the one that it gets."""
    systems: set[tuple[str | None, ...]] = field(default_factory=set)
    """What wrote its new items: each `system`, `system_a` and `system_b` that go together."""
    finishing: list[Callable[[Session], object]] = field(default_factory=list)
    """Small checks and writes for the transaction that shows the import."""

    @property
    def changes_study(self) -> bool:
        return bool(self.outcome.added.total() or self.outcome.amended)

    def relies_on(self, read: Callable[[Session, int], object], session: Session) -> None:
        """Refuse the import if, by its end, `read` says something else of the study."""
        seen = read(session, self.study.id)

        def check(later: Session) -> None:
            if read(later, self.study.id) != seen:
                raise WorkbenchError(
                    "Nothing was imported, because the study's criteria, sample or held-out part "
                    "changed meanwhile. Import the file again."
                )

        self.finishing.insert(0, check)


@contextmanager
def staging(access: StudyAccess, file: str) -> Iterator[Staging]:
    """Whatever the block has not shown is cleared away. If it is killed, the next one does that."""
    with one_at_a_time(access):
        steps = Steps(access)
        clear_hidden(access, steps)
        with steps.write() as (session, study, person):
            row = imports.begin_import(session, study.id, file, person.name)
        try:
            yield Staging(access, steps, study, row.id, row.imported_at)
        finally:
            with suppress(WorkbenchError):
                clear_hidden(access, steps)


def update_queue(steps: Steps, reviewed: Iterable[int]) -> None:
    """For triaged outputs whose labels an import has just brought, or taken away."""
    for some in steps.batches(reviewed):
        with steps.write(changes=True) as (session, study, _):
            rubric = criteria.current_criteria(session, study.id)
            reviews.update_reviews(session, study.id, rubric, some)


def clear_hidden(access: StudyAccess, steps: Steps) -> None:
    """Delete the rows of undone and abandoned imports. The caller is `one_at_a_time`."""
    # Like any lead's read, this first applies what is pending.
    with access.read() as (session, study, _):
        hidden = imports.hidden_imports(session, study.id)
    for import_id in hidden:
        with steps.write() as (session, _, _):
            imports.abandon(session, import_id)
        with access.read() as (session, _, _):
            answers = list(imports.answers_of(session, import_id))
            item_ids = imports.items_of(session, import_id)
        for table, keys in answers:
            steps.store(keys, partial(imports.delete_answers, table=table, import_id=import_id))
        steps.store(item_ids, imports.delete_items)
        with steps.write() as (session, _, _):
            imports.delete_import(session, import_id)

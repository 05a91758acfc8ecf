"""What a run keeps of its ensemble, beside the stored models."""

from tbmgui.basics.records import Notice, Record


class MemberSummary(Record):
    name: str
    settings: dict[str, int | float]
    share: float | None  # None where a network combines the members


class EnsembleSummary(Record):
    members: tuple[MemberSummary, ...]
    notices: tuple[Notice, ...]

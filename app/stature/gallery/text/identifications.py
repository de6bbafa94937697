"""An identification, as it is shown."""

from stature.gallery.identifying.files import IdentifiedBody
from stature.gallery.records.identification import Identification
from stature.gallery.records.person import Person
from stature.identifiers import Decision
from stature.skeleton.quality import describe_repairs
from stature.words import list_some, sentence, whole_percentages

SOMEONE_ELSE = "Someone else"


def headline(found: Identification) -> str:
    """The name, or what is said in its place."""
    if found.person:
        return f"{found.person.label} (closed set)" if found.is_closed_set else found.person.label
    if found.decision is Decision.INSUFFICIENT:
        return "Not enough to tell"
    if found.claimed:
        return f"Not confirmed as {found.claimed.label}"
    return "Not sure which" if found.rival else "Unknown"


def headline_with_question(found: Identification) -> str:
    """The headline, and for a near miss, whom the operator is asked about."""
    if found.near_miss:
        return f"{headline(found)}; is it {found.near_miss.person.label}?"
    return headline(found)


def reason_sentence(found: Identification) -> str:
    # A name that starts the reason keeps its own spelling.
    return f"{found.reason}." if found.rival else sentence(found.reason)


def percentages(found: Identification, most: int) -> list[tuple[Person | None, int | None]]:
    """The leading candidates' chances, and then with None someone else's. They sum to 100."""
    shown = found.leading(most)
    if found.someone_else is None:
        return [(each.person, None) for each in shown]
    chances = [each.chance or 0 for each in shown]
    people = [*(each.person for each in shown), None]
    return list(zip(people, whole_percentages([*chances, 1 - sum(chances)]), strict=True))


def evidence_by_title(found: Identification) -> dict[str, str]:
    """The method's own figures."""
    shown = {}
    for name, value in found.evidence.items():
        title = name.replace("_", " ").capitalize()
        shown[title] = f"{value:.3g}" if isinstance(value, float) else str(value)
    return shown


def describe_handling(body: IdentifiedBody) -> str:
    """What was dropped, mended or done without on the way to the answer."""
    parts = [describe_repairs(body.recording), body.identification.adaptation]
    if body.ghosts:
        parts.insert(1, f"passed over as no person: body {list_some(body.ghosts)}")
    return "; ".join(filter(None, parts))

"""Spell a language model's review for people, with its words marked as its own."""

from sitesift.model.reviews import Review


def labelled_summary(review: Review | None) -> str:
    """The line that an alert opens with, if it has one."""
    return f"Language model’s summary: {review.summary}" if review and review.summary else ""


def labelled_error(review: Review) -> str:
    """Why the model's answer is missing, or only its verdict."""
    label = "Not judged by" if review.summary else "Alerted without"
    return f"{label} the language model: {review.error}" if review.error else ""


def review_lines(review: Review | None) -> list[str]:
    """For a timeline, which also says why a change was set aside, or why the model had no say."""
    if review is None:
        return []
    verdict = "Set aside" if review.set_aside else "Let through"
    lines = [
        labelled_summary(review),
        review.reason and f"{verdict} by the language model: {review.reason}",
        labelled_error(review),
    ]
    return [line for line in lines if line]

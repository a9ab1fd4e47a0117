"""Try a language model on two made-up changes, of which one fits a topic and one does not."""

from sitesift.llm.answers import review_of
from sitesift.llm.client import ChatClient
from sitesift.llm.prompts import question_for
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.reviews import ReviewRequest
from sitesift.model.times import Clock
from sitesift.settings import Settings

_TOPIC = "refunds"
_SAMPLES = {"We no longer give your money back.": True, "Our office is now in Lisbon.": False}


async def judges_samples_right(settings: Settings, clock: Clock) -> bool:
    """Raises `LanguageModelError` if it gives no usable answer."""
    client = ChatClient(settings)
    for text, fits in _SAMPLES.items():
        changes = (Change(Op.ADDED, Kind.CONTENT, None, text),)
        request = ReviewRequest(
            watch_id=0, at=clock(), url="", about=_TOPIC, summarize=True, changes=changes, is_whole=True
        )
        question = question_for(request)
        if review_of(await client.ask(question), question).set_aside == fits:
            return False
    return True

"""The names of the months and their abbreviations, as they stand in dates, in common languages."""

import unicodedata
from functools import lru_cache

_NAMES = {
    1: """january jan januar jänner jän janvier janv enero ene janeiro gennaio gen januari styczeń
        stycznia sty январь января янв січень січ січня ocak oca tammikuu tammikuuta leden ledna január
        ianuarie ian""",
    2: """february feb februar febr février févr fév fevrier febrero fevereiro fev febbraio februari luty
        lutego lut февраль февраля фев февр лютий лют лютого şubat şub helmikuu helmikuuta únor února
        február februarie""",
    3: """march mar märz mär mrz mars marzo março maart mrt marzec marca март марта мар березень бер
        березня mart marts maaliskuu maaliskuuta březen března március márc martie maret""",
    4: """april apr avril avr abril abr aprile kwiecień kwietnia kwi апрель апреля апр квітень квіт
        квітня nisan nis huhtikuu huhtikuuta duben dubna április ápr aprilie""",
    5: """may mai mayo maio maggio mag mei maj maja май мая травень трав травня mayıs toukokuu toukokuuta
        květen května május máj""",
    6: """june jun juni juin junio junho giugno giu czerwiec czerwca cze июнь июня июн червень черв
        червня haziran haz kesäkuu kesäkuuta červen června június jún iunie iun""",
    7: """july jul juli juillet juil julio julho luglio lug lipiec lipca lip июль июля июл липень лип
        липня temmuz tem heinäkuu heinäkuuta červenec července július júl iulie iul""",
    8: """august aug août aout agosto ago augustus augusti sierpień sierpnia sie август августа авг
        серпень серп серпня ağustos ağu elokuu elokuuta srpen srpna augusztus agustus agu""",
    9: """september sep sept septembre septiembre setiembre setembro set settembre wrzesień września wrz
        сентябрь сентября сен сент вересень вер вересня eylül eyl syyskuu syyskuuta září szeptember szept
        septembrie""",
    10: """october oct oktober okt octobre octubre outubro out ottobre ott październik października paź
        октябрь октября окт жовтень жовт жовтня ekim eki lokakuu lokakuuta říjen října október octombrie""",
    11: """november nov novembre noviembre novembro listopad listopada lis ноябрь ноября ноя нояб
        листопад листопада лист kasım kas marraskuu marraskuuta listopadu noiembrie""",
    12: """december dec dezember dez décembre déc decembre diciembre dic dezembro dicembre grudzień
        grudnia gru декабрь декабря дек грудень груд грудня aralık ara desember des joulukuu joulukuuta
        prosinec prosince decembrie""",
}  # fmt: skip
MONTHS = {name: number for number, names in _NAMES.items() for name in names.split()}


@lru_cache(maxsize=1024)
def month_named(word: str) -> int | None:
    """The month that `word` names or abbreviates, unless it could be two, as the French "jui" could."""
    if exact := MONTHS.get(word.casefold()):
        return exact
    start = _bare(word)
    months = {number for name, number in MONTHS.items() if _bare(name).startswith(start)}
    return months.pop() if len(months) == 1 else None


def _bare(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))

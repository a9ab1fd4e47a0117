"""Words near a date or a duration that tell what it is for. Each is a stem, in lower case."""

import re


def _any_of(stems: str) -> re.Pattern[str]:
    return re.compile("|".join(stem.replace("_", " ") for stem in stems.split()))


# The page says that this is the time of the request.
PRESENT = _any_of(r"""
    generat render today current_(?:date|time) local_time server_time time_now it_is_now time_is
    retrieved accessed printed heute generiert erzeugt uhrzeit abgerufen aujourd généré
    heure_(?:actuelle|locale) \bhoy\b generad hora_(?:actual|atual|local) hoje gerad oggi vandaag
    gegenereerd dzisiaj dziś wygenerow сегодня текущее сгенерир bugün i_?dag tänään 今天 今日 当前 目前
    现在 現在 生成 오늘 현재
""")
REVISED = _any_of(r"""
    updated? modified revis reviewed amended changed published posted aktualis geändert \bstand\b
    veröffentlicht mise?_à_jour modifi publi actualiz atualiz aggiorna bijgewerkt gewijzigd aktualiz
    обновл изменен güncelle uppdater oppdater opdater päivitetty 更新 修改 修订 改定 发布 업데이트 수정
""")
# The date is a term of the page's own, or names an issue of something.
BINDING = _any_of(r"""
    effective takes?_effect in_force deadline \bdue\b expir postponed reschedul \bpdf\b in_kraft
    gültig_ab frist en_vigueur date_limite en_vigor vigencia vigência in_vigore scadenza ingangsdatum
    obowiązuje вступ yürürlük 生效 施行 截止 締切 시행
""")
COPYRIGHT = _any_of(r"© \(c\) copyright rights_reserved rechte_vorbehalten droits_réservés 版权 版權")
# A promise, which does not run down: "ships in 3 days".
LEAD_TIME = _any_of(r"""
    ship deliver dispatch arriv ready respon repl(?:y|ies) refund liefer versand expédi livr entreg
    env[ií] consegn spedi lever verzond wysył dostaw достав отправ kargo teslim 发货 送达 出貨 発送 届
    배송
""")
ORDER_BY = _any_of(r"order_(?:with)?in bestell commandez")
COUNTDOWN = _any_of(r"""
    \bends?\b ending left remaining countdown closes expires starts endet verbleib restzeit termin
    restant eindigt kończy остал kalan 剩 倒计时 残り 남은
""")
TIME_OF_DAY = _any_of(r"\buhr\b \buur\b \bklo?\b klokk klockan \bore\b godz \bsaat\b \d_?[ap]m\b")

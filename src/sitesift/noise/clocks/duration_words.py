"""The words of relative times, in lower case. An underscore stands for a space."""

from sitesift.noise.clocks.tagging import meanings

MINUTE, HOUR, DAY = 60, 3600, 86_400
WEEK, MONTH, YEAR = 7 * DAY, 2_629_800, 31_557_600

# These may stand with no word for "ago", as in "3h".
SHORT_UNITS = meanings({
    1: "s sec secs sek seg сек с sn dtk",
    MINUTE: "m min mins мин хв dk mnt",
    HOUR: "h hr hrs std ч godz tim t u sa",
    DAY: "d j g gg tg dgn pv д дн",
    WEEK: "w wk wks sem sett wo v vk нед тиж tydz tyg týd hf săpt",
    MONTH: "mo mos mth mths mon мес mies mnd mån md mdr kk міс měs",
    YEAR: "y yr yrs г л р",
})  # fmt: skip

UNITS = SHORT_UNITS | meanings({
    1: """second seconds sekunde sekunden seconde secondes seconden segundo segundos secondo secondi
        sekunda sekundę sekundy sekund sekunder секунда секунду секунды секунди секунд saniye sekunti
        sekuntia sekunnin sekundou sekundami másodperccel másodperce másodperc secundă secunde detik 秒
        秒钟 秒鐘 초""",
    MINUTE: """minute minutes minuten minuto minutos minuti minuut minuta minutę minuty minut minuter
        minutt minutter минута минуту минуты минут хвилину хвилини хвилин dakika minuutti minuuttia
        minuutin minutou minutami minutu perccel perce perc menit 分 分钟 分鐘 분""",
    HOUR: """hour hours stunde stunden heure heures hora horas ora ore uur uren godzina godzinę godziny
        godzin час часа часов годину години годин saat timme timmar time timer tunti tuntia tunnin
        hodinou hodinami hodinu hodiny hodin órával órája óra oră jam 小时 小時 个小时 個小時 時間 시간""",
    DAY: """day days tag tage tagen jour jours día días dia dias giorno giorni dag dagen dagar dager dage
        døgn dzień dni день дня дней дні днів gün päivä päivää päivän dnem dny den dní nappal napja nap
        zi zile hari 天 日 일""",
    WEEK: """week weeks woche wochen semaine semaines semana semanas settimana settimane weken tydzień
        tygodnie tygodni неделя неделю недели недель тиждень тижні тижнів hafta vecka veckor uke uker uge
        uger viikko viikkoa viikon týdnem týdny týden týdnů héttel hete hét săptămână săptămâni minggu 周
        週 週間 星期 个星期 주""",
    MONTH: """month months monat monate monaten mois mes meses mês mese mesi maand maanden miesiąc
        miesiące miesięcy месяц месяца месяцев місяць місяці місяців ay månad månader måned måneder
        kuukausi kuukautta kuukauden měsícem měsíci měsíc měsíce měsíců hónappal hónapja hónap lună luni
        bulan 个月 個月 か月 ヶ月 カ月 ヵ月 개월 달""",
    YEAR: """year years jahr jahre jahren an ans año años ano anos anno anni jaar jaren rok lata lat год
        года лет рік роки років yıl år vuosi vuotta vuoden rokem lety roky let évvel éve év ani tahun 年
        년""",
})  # fmt: skip

AMOUNTS = meanings({
    1: """a an one ein eine einer einem un une una uno um uma un' een één en ett et bir один одну yksi o
        一 한""",
    2: "two a_couple_of zwei deux dos dois duas due twee dwa dwie два две iki två 两 兩",
    3: """three a_few few several some drei wenigen einigen paar ein_paar trois quelques tres unos unas
        três alguns poucos tre pochi alcuni qualche drie enkele een_paar kilka три несколько birkaç några
        noen få 三 几 幾 数 몇""",
    4: "four vier quatre cuatro quatro quattro 四",
    5: "five fünf cinq cinco cinque vijf 五",
    6: "six sechs seis sei zes 六",
    7: "seven sieben sept siete sete sette zeven 七",
    8: "eight acht huit ocho oito otto 八",
    9: "nine neun neuf nueve nove negen 九",
    10: "ten zehn dix diez dez dieci tien 十",
    11: "eleven elf onze once undici",
    12: "twelve zwölf douze doce doze dodici twaalf",
})  # fmt: skip

# Phrases that hold no number: the unit, and the least and the most of it that have passed.
PHRASES = meanings({
    (1, 0, 300): """just_now now right_now moments_ago a_moment_ago gerade_eben soeben jetzt à_l'instant
        maintenant ahora ahora_mismo justo_ahora hace_un_momento hace_instantes agora agora_mesmo
        há_pouco adesso proprio_ora poco_fa zojuist zonet przed_chwilą teraz только_что сейчас щойно
        az_önce şimdi just_nu nyss akkurat_nå lige_nu juuri_nyt právě_teď baru_saja 刚刚 剛剛 刚才
        たった今 방금 방금_전""",
    (MINUTE, 20, 45): "half_an_hour_ago vor_einer_halben_stunde hace_media_hora полчаса_назад 半小时前",
    (WEEK, 0, 1): """this_week diese_woche cette_semaine esta_semana questa_settimana deze_week
        w_tym_tygodniu на_этой_неделе bu_hafta 本周 本週 今週 이번_주""",
    (WEEK, 0, 2): """last_week letzte_woche la_semaine_dernière la_semana_pasada semana_passada
        settimana_scorsa vorige_week w_zeszłym_tygodniu на_прошлой_неделе geçen_hafta förra_veckan 上周
        上週 先週 지난주""",
    (MONTH, 0, 1): "this_month diesen_monat ce_mois-ci este_mes este_mês questo_mese deze_maand 本月 今月",
    (MONTH, 0, 2): """last_month letzten_monat le_mois_dernier el_mes_pasado mês_passado mese_scorso
        vorige_maand w_zeszłym_miesiącu в_прошлом_месяце geçen_ay förra_månaden 上个月 上個月 先月 지난달""",
    (YEAR, 0, 2): """last_year letztes_jahr l'année_dernière el_año_pasado ano_passado anno_scorso
        vorig_jaar w_zeszłym_roku в_прошлом_году geçen_yıl 去年 昨年 작년""",
})  # fmt: skip

# The words around a duration, by their mark in an outline. P and A mean the past, and F and L the future,
# standing before and after it; W means at most so long ago; Q qualifies it; C connects its parts.
PARTICLES = meanings({
    "P": "vor il_y_a hace há faz för for před acum",
    "A": """ago fa geleden temu назад тому önce sedan sen siden sitten atrás ezelőtt yang_lalu lalu old
        前 以前 전""",
    "F": """in over dans en dentro_de em tra fra za через om peste dalam noch nog encore quedan faltan
        faltam mancano осталось pozostało 还有 还剩 剩余 剩餘 あと 残り""",
    "L": """left remaining to_go from_now übrig verbleibend restant restants restantes rimanenti sonra
        kaldı kvar igjen tilbage päästä kuluttua múlva 后 後 후 남음""",
    "Q": """about around almost nearly approx more_than less_than under etwa ca über fast mehr_als
        weniger_als environ presque plus_de plus_d' moins_de moins_d' aproximadamente alrededor_de casi
        más_de menos_de cerca_de quase mais_de circa quasi più_di meno_di oltre ongeveer bijna meer_dan
        minder_dan około ponad prawie около почти более больше менее меньше yaklaşık ungefär omkring noin
        大约 大約 约 約 약""",
    "W": "in_the_last in_the_past within_the_last in_den_letzten in_der_letzten en_los_últimos en_la_última",
    "C": "and und et y e i и och og ve de",
})  # fmt: skip

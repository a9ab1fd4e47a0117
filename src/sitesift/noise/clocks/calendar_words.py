"""The names of weekdays and nearby days, in lower case. An underscore stands for a space."""

from sitesift.noise.clocks.tagging import meanings

WEEKDAYS = meanings({
    0: """monday mon montag mo lundi lun lunes segunda-feira segunda seg lunedì maandag ma poniedziałek
        pon понедельник пн понеділок pazartesi pzt måndag mån mandag man maanantai maanantaina pondělí
        hétfő luni senin 星期一 周一 週一 月曜日 月曜 (月) (一) 월요일 (월)""",
    1: """tuesday tue tues dienstag di mardi mar martes terça-feira terça ter martedì dinsdag wtorek wt
        вторник вт вівторок salı sal tisdag tis tirsdag tir tirs tiistai tiistaina úterý kedd marți
        selasa 星期二 周二 週二 火曜日 火曜 (火) (二) 화요일 (화)""",
    2: """wednesday wed mittwoch mi mercredi mer miércoles mié quarta-feira quarta qua mercoledì woensdag
        wo środa śr среда ср середа çarşamba çar onsdag ons keskiviikko keskiviikkona středa szerda
        miercuri rabu 星期三 周三 週三 水曜日 水曜 (水) (三) 수요일 (수)""",
    3: """thursday thu thur thurs donnerstag do jeudi jeu jueves jue quinta-feira quinta qui giovedì gio
        donderdag czwartek czw четверг чт четвер perşembe per torsdag tor tors torstai torstaina čtvrtek
        csütörtök joi kamis 星期四 周四 週四 木曜日 木曜 (木) (四) 목요일 (목)""",
    4: """friday fri freitag fr vendredi ven viernes vie sexta-feira sexta sex venerdì vrijdag vr piątek
        pt пятница пт пʼятниця п'ятниця cuma cum fredag fre perjantai perjantaina pátek péntek vineri
        jumat 星期五 周五 週五 金曜日 金曜 (金) (五) 금요일 (금)""",
    5: """saturday sat samstag sonnabend sa samedi sam sábado sáb sabato sab zaterdag za sobota sob
        суббота сб субота cumartesi cmt lördag lör lørdag lør lauantai lauantaina szombat sâmbătă sabtu
        星期六 周六 週六 土曜日 土曜 (土) (六) 토요일 (토)""",
    6: """sunday sun sonntag so dimanche dim domingo dom domenica zondag zo niedziela niedz nd
        воскресенье вс неділя нд pazar paz söndag sön søndag søn sunnuntai sunnuntaina neděle vasárnap
        duminică minggu 星期日 星期天 周日 週日 日曜日 日曜 (日) 일요일 (일)""",
})  # fmt: skip

DAYS_FROM_TODAY = meanings({
    -2: """vorgestern avant-hier anteayer anteontem l'altro_ieri eergisteren przedwczoraj позавчера
        позавчора i_förrgår i_forgårs toissapäivänä předevčírem tegnapelőtt 前天 一昨日 그저께""",
    -1: """yesterday gestern hier ayer ontem ieri gisteren wczoraj вчера вчора учора dün igår i_går eilen
        včera tegnap kemarin 昨天 昨日 어제""",
    0: """today heute aujourd'hui hoy hoje oggi vandaag dziś dzisiaj сегодня сьогодні bugün idag i_dag
        tänään dnes astăzi azi hari_ini 今天 今日 本日 오늘""",
    1: """tomorrow morgen demain mañana amanhã domani jutro завтра yarın imorgon i_morgon i_morgen
        huomenna zítra holnap mâine besok 明天 明日 내일""",
    2: """übermorgen après-demain pasado_mañana dopodomani overmorgen pojutrze послезавтра 后天 後天
        明後日 모레""",
})  # fmt: skip

"""What pages that stand in for the real one say. Lower case, with no punctuation and commas between."""

from enum import Enum, auto


class Trouble(Enum):
    BOT_WALL = auto()
    CONSENT_WALL = auto()
    LOGIN = auto()
    REDIRECT = auto()
    APP_SHELL = auto()
    PLACEHOLDER = auto()
    MAINTENANCE = auto()
    NOT_FOUND = auto()
    ERROR = auto()
    BLANK = auto()
    CUT_OFF = auto()
    JUNK = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BY_TROUBLE = {
    Trouble.BOT_WALL: """
        just a moment, one moment please, one more step, attention required, checking your browser,
        checking if the site connection is secure, verify you are human, verify that you are human,
        verifying you are human, verify you are a human, confirm you are human, confirm you are a human,
        prove you are human, are you a robot, are you human, are you a human, not a robot, not a bot, you
        are a bot, you were a bot, robot or human, robot check, bot check, bot verification, bot
        detection, human verification, browser verification, security check, security checkpoint,
        security verification, verification required, verifying your browser, request is being verified,
        captcha, press hold, press and hold, pardon our interruption, unusual traffic, unusual activity,
        automated requests, automated queries, automated access, access denied, access is denied, access
        blocked, access restricted, access to this page has been denied, you have been blocked, ip has
        been blocked, ip address has been blocked, request blocked, request was blocked, request has been
        blocked, request rejected, requested url was rejected, request unsuccessful, too many requests,
        rate limited, rate limit exceeded, ddos protection, ddos guard, client challenge, enable
        javascript and cookies to continue, enable js and disable any ad blocker, enter the characters
        you see, you are now in line, waiting room, not available in your country, not available in your
        region, unavailable in your region, einen moment bitte, nur einen moment, zugriff verweigert,
        sicherheitsüberprüfung, kein roboter, ein mensch sind, zu viele anfragen, un instant, accès
        refusé, pas un robot, vous êtes humain, vous êtes un humain, vérification de sécurité, un
        momento, acceso denegado, no soy un robot, no eres un robot, eres humano, um momento, acesso
        negado, você é humano, não é um robô, ci siamo quasi, accesso negato, non sei un robot, even
        geduld, toegang geweigerd, geen robot, odmowa dostępu, jesteś człowiekiem, один момент, доступ
        запрещен, доступ запрещён, доступ ограничен, вы не робот, проверка браузера, проверка
        безопасности, bir dakika lütfen, erişim engellendi, erişim reddedildi, åtkomst nekad, adgang
        nægtet, ingen tilgang, 请稍候, 請稍候, 安全验证, 安全驗證, 人机验证, 访问验证, 滑动验证,
        请输入验证码, 访问被拒绝, 拒绝访问, 禁止访问, 访问受限, 访问过于频繁, 请求过于频繁, 已被拦截,
        しばらくお待ちください, アクセスが拒否, ロボットではありません, 잠시만 기다리십시오, 접근이 거부,
        접근이 차단, 로봇이 아닙니다
    """,
    Trouble.CONSENT_WALL: """
        before you continue, we value your privacy, your privacy choices, we care about your privacy,
        cookie consent, cookie wall, privacy gate, accept cookies to continue, cookies are disabled,
        cookies required, please enable cookies, age verification, verify your age, bevor sie fortfahren,
        bevor sie zu, mit werbung lesen, mit werbung weiterlesen, avant de continuer, avant d accéder à,
        antes de continuar, antes de ir a, prima di continuare, voordat je verdergaat, cookiemuur, zanim
        przejdziesz, прежде чем перейти
    """,
    Trouble.LOGIN: """
        log in, login, log on, logon, sign in, signin, sign on, single sign on, authentication required,
        authorization required, unauthorized, session expired, session has expired, session timed out,
        must be logged in, anmelden, anmeldung, einloggen, sitzung abgelaufen, connexion, se connecter,
        connectez vous, identifiez vous, iniciar sesión, inicia sesión, inicio de sesión, iniciar sessão,
        entrar, accedi, inloggen, aanmelden, zaloguj się, logowanie, вход, войти, авторизация, giriş yap,
        oturum aç, logga in, logg inn, log ind, kirjaudu sisään, 登录, 登入, ログイン, 로그인
    """,
    Trouble.REDIRECT: """
        redirecting, being redirected, will be redirected, not redirected, not automatically redirected,
        object moved, document moved, document has moved, moved permanently, moved temporarily, temporary
        redirect, permanent redirect, 302 found, page redirection, weiterleitung, sie werden
        weitergeleitet, redirection en cours, redirigiendo, redireccionando, redirecionando,
        reindirizzamento, u wordt doorgestuurd, przekierowanie, перенаправление, yönlendiriliyorsunuz,
        正在跳转, 页面跳转, 跳转中, リダイレクト
    """,
    Trouble.APP_SHELL: """
        loading, please wait, enable javascript, javascript enabled, javascript is required, javascript
        required, requires javascript, javascript is disabled, javascript is not available, turn on
        javascript, unsupported browser, browser is not supported, browser is no longer supported, wird
        geladen, aktivieren sie javascript, chargement, activer javascript, cargando, carregando,
        caricamento, ładowanie, загрузка, включите javascript, yükleniyor, 加载中, 載入中, 正在加载,
        読み込み中, 로딩 중
    """,
    Trouble.PLACEHOLDER: """
        welcome to nginx, welcome to openresty, it works, default web page, default web site page, domain
        default page, domain is for sale, domain may be for sale, domain for sale, buy this domain,
        domain is parked, parked domain, parked free, domain has expired, domain expired, domain name has
        expired, account suspended, account has been suspended, website is suspended, website expired,
        site not configured, future home of something quite cool, no such app, there isn t a github pages
        site here, store is currently unavailable, bandwidth limit exceeded, resource limit is reached,
        domain steht zum verkauf, domain kaufen, domaine est à vendre, dominio está en venta, домен
        продается, срок регистрации домена истек, 域名已过期, 域名出售, 没有找到站点, 网站已暂停
    """,
    Trouble.MAINTENANCE: """
        maintenance, under maintenance, down for maintenance, undergoing maintenance, maintenance mode,
        scheduled maintenance, performing maintenance, maintenance in progress, be right back, be back
        soon, be back shortly, temporarily unavailable, temporarily offline, temporarily down, site is
        offline, site offline, site unavailable, site is currently unavailable, website is currently
        unavailable, wartungsarbeiten, wartungsmodus, vorübergehend nicht erreichbar, vorübergehend nicht
        verfügbar, derzeit nicht erreichbar, en maintenance, temporairement indisponible, momentanément
        indisponible, en mantenimiento, em manutenção, temporariamente indisponível, in manutenzione, in
        onderhoud, tijdelijk niet beschikbaar, tijdelijk niet bereikbaar, przerwa techniczna, prace
        serwisowe, технические работы, техническое обслуживание, временно недоступен, bakım çalışması,
        bakımdayız, underhåll pågår, under vedlikehold, huoltokatko, 系统维护, 系統維護, 网站维护,
        網站維護, 维护中, 維護中, 正在维护, 系统升级, メンテナンス中, 점검 중, 시스템 점검, 서비스 점검
    """,
    Trouble.NOT_FOUND: """
        not found, cannot be found, can t be found, could not be found, couldn t be found, can t find
        that page, can t find the page, couldn t find that page, couldn t find the page, could not find
        the page, cannot find the page, page does not exist, page doesn t exist, page no longer exists,
        page is no longer available, page not available, page unavailable, page isn t available, page is
        not available, looking for doesn t exist, looking for does not exist, no input file specified,
        cannot get, has not archived that url, nicht gefunden, seite existiert nicht, introuvable, page
        non trouvée, page n existe pas, no encontrada, no se ha encontrado la página, página no existe,
        não encontrada, non trovata, niet gevonden, nie znaleziono strony, nie została znaleziona, strona
        nie istnieje, не найдена, не знайдено, bulunamadı, sidan hittades inte, sidan kunde inte hittas,
        siden blev ikke fundet, fant ikke siden, sivua ei löytynyt, stránka nenalezena, 页面不存在,
        頁面不存在, 页面未找到, 找不到页面, 找不到網頁, 找不到頁面, 页面找不到, ページが見つかりません,
        ページは見つかりません, 페이지를 찾을 수 없
    """,
    Trouble.ERROR: """
        server error, internal error, application error, runtime error, system error, fatal error, parse
        error, proxy error, unknown error, unexpected error, critical error, technical error, database
        error, error occurred, error has occurred, error occured, error has occured, encountered an
        error, there has been an error, error processing your request, something went wrong, something
        has gone wrong, something s gone wrong, technical difficulties, technical problem, bad gateway,
        bad request, gateway timeout, gateway time out, request timeout, request timed out, connection
        timed out, connection refused, connection failure, service unavailable, service is unavailable,
        server unavailable, server is busy, server too busy, over capacity, forbidden, not acceptable,
        don t have permission to access, web server is down, origin is unreachable, origin dns error, ssl
        handshake failed, invalid ssl certificate, no healthy upstream, upstream connect error, no server
        is available, backend fetch failed, guru meditation, request could not be satisfied, url could
        not be retrieved, invalid url, site can t be reached, page isn t working, unable to handle this
        request, unable to process your request, error establishing a database connection, database
        connection failed, connect to the database, connect to database, can t connect to, too many
        connections, sqlstate, error in your sql syntax, unhandled exception, uncaught exception,
        serverfehler, datenbankfehler, fehler aufgetreten, etwas ist schiefgelaufen, technische störung,
        dienst nicht verfügbar, fehler beim aufbau einer datenbankverbindung, erreur interne, erreur
        serveur, erreur est survenue, erreur s est produite, service indisponible, erreur de connexion,
        error interno, error del servidor, se ha producido un error, ha ocurrido un error, algo salió
        mal, servicio no disponible, erro interno, ocorreu um erro, algo deu errado, serviço
        indisponível, errore interno, si è verificato un errore, servizio non disponibile, fout
        opgetreden, er ging iets mis, er is iets misgegaan, interne serverfout, wystąpił błąd, błąd
        serwera, coś poszło nie tak, ошибка сервера, произошла ошибка, что то пошло не так, сервис
        недоступен, сталася помилка, bir hata oluştu, sunucu hatası, något gick fel, ett fel uppstod, noe
        gikk galt, der opstod en fejl, tapahtui virhe, 服务器错误, 伺服器錯誤, 内部错误, 系统错误,
        系統錯誤, 发生错误, 發生錯誤, 出错了, 系统繁忙, 服务器繁忙, 服务不可用, 数据库连接, エラーが発生,
        サーバーエラー, アクセスが集中, 오류가 발생, 서버 오류
    """,
}
PHRASES = {
    " ".join(phrase.split()): trouble for trouble, text in _BY_TROUBLE.items() for phrase in text.split(",")
}

# Unlike "sign in", these are no link's words.
REFUSALS = ("required", "unauthorized", "session", "must", "abgelaufen")
# Without one of these, "unavailable" and "not found" may be said of what the page is about.
SITE_STEMS = _words("""
    page site server service url 404 503 maint back seite wartung págin pagin sitio manten manut
    onderhoud stron techni serwis сайт страниц сторінк технич sayfa bakım sida side sivu 页 頁 网站 網站
    系统 系統 维护 維護 ページ メンテナンス 페이지 점검
""")
# Alone or with a status code, these are the heading of an error page.
ERROR_WORDS = _words("""
    error fehler erreur erro errore fout błąd ошибка помилка hata fel feil fejl virhe chyba hiba 错误
    錯誤 エラー 오류 oops whoops ups hoppla
""")
# These add nothing to a phrase: "Sorry, the page you requested was not found".
FILLERS = ERROR_WORDS | _words("""
    sorry please http status code the this that a an our your you we ll re are is was has be will to for
    of on in it s page site website web server service file url resource product item article account
    requested internal unexpected unknown temporarily briefly looking currently now continue required
    needed die diese der ein ist leider wurde seite bitte la le cette une est el esta página sitio pagina
    de deze strona страница сайт на ведутся sayfa
""")

# How pages that software writes begin. They can be long, yet no article has such a title and no menus.
SIGNATURES = {
    "apache2 ubuntu default page": Trouble.PLACEHOLDER,
    "apache2 debian default page": Trouble.PLACEHOLDER,
    "apache http server test page": Trouble.PLACEHOLDER,
    "http server test page": Trouble.PLACEHOLDER,
    "test page for the": Trouble.PLACEHOLDER,
    "iis windows server": Trouble.PLACEHOLDER,
    "web server s default page": Trouble.PLACEHOLDER,
    "server error in": Trouble.ERROR,
    "serverfehler in der anwendung": Trouble.ERROR,
    "whitelabel error page": Trouble.ERROR,
    "http status 5": Trouble.ERROR,
    "http error 5": Trouble.ERROR,
    "traceback most recent call last": Trouble.ERROR,
    "fatal error uncaught": Trouble.ERROR,
    "action controller exception caught": Trouble.ERROR,
    "operationalerror at": Trouble.ERROR,
}

# What the challenge pages of bot-protection vendors load, in lower case.
CHALLENGES = (
    *(
        b"_cf_chl_opt",
        b"cf-browser-verification",
        b"captcha-delivery.com",
        b"px-captcha",
        b"anubis_challenge",
    ),
    *(b"sucuri_cloudproxy", b"/.well-known/sgcaptcha", b"bm-verify", b"sec-if-cpt", b"gokuprops"),
    *(
        b"validate.perfdrive.com",
        b"/errors/validatecaptcha",
        b"/showcaptcha",
        b"acw_sc__v2",
        b"__jsl_clearance",
    ),
)
# Real pages load these too, so they count only on a page that says next to nothing.
GUARDS = (
    *(b"_incapsula_resource", b"awswaf.com", b"ddos-guard", b"kpsdk", b"bobcmn", b"/tspd/", b"queue-it.net"),
    *(b"g-recaptcha", b"h-captcha", b"cf-turnstile", b"geetest", b"slowaes.decrypt", b"$_ts", b"qrator"),
)

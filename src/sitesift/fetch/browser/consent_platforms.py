"""The markup of the common consent platforms, as CSS selectors."""

from typing import NamedTuple


class ConsentPlatform(NamedTuple):
    dialog: str  # All that it adds to a page.
    refusal: str = ""  # The button that refuses, where markup alone tells it from "More options".


PLATFORMS = {
    "Borlabs": ConsentPlatform("#BorlabsCookieBox", "[data-cookie-refuse], .brlbs-btn-accept-only-essential"),
    "Complianz": ConsentPlatform("#cmplz-cookiebanner-container, .cmplz-cookiebanner", ".cmplz-deny"),
    "consentmanager": ConsentPlatform("#cmpwrapper, #cmpbox, #cmpbox2", ".cmpboxbtnno"),
    "Cookie Notice": ConsentPlatform("#cookie-notice:has(.cookie-notice-container)", "#cn-refuse-cookie"),
    "Cookiebot": ConsentPlatform(
        "#CybotCookiebotDialog, #CybotCookiebotDialogBodyUnderlay, #CookiebotWidget",
        "#CybotCookiebotDialogBodyButtonDecline, #CybotCookiebotDialogBodyLevelButtonLevelOptinDeclineAll",
    ),
    # Two libraries have this name. A site may use `cc` for something else, such as a credit card.
    "CookieConsent": ConsentPlatform(
        ".cc-window:has(.cc-message), .cc-revoke, #cc-main:has(.cm-wrapper, .pm-wrapper), #cc--main",
        ".cc-deny, [data-role=necessary]",
    ),
    "CookieScript": ConsentPlatform(
        "#cookiescript_injected_wrapper, #cookiescript_injected", "#cookiescript_reject"
    ),
    "CookieYes": ConsentPlatform(
        ".cky-consent-container, .cky-modal, .cky-overlay, #cookie-law-info-bar",
        ".cky-btn-reject, #cookie_action_close_header_reject",
    ),
    "Didomi": ConsentPlatform(
        "#didomi-host, #didomi-popup, #didomi-notice",
        "#didomi-notice-disagree-button, .didomi-continue-without-agreeing",
    ),
    "Google": ConsentPlatform(".fc-consent-root", ".fc-cta-do-not-consent"),
    "iubenda": ConsentPlatform("#iubenda-cs-banner", ".iubenda-cs-reject-btn"),
    "Klaro": ConsentPlatform(".klaro:has(.cookie-notice, .cookie-modal), #klaro", ".cn-decline"),
    "OneTrust": ConsentPlatform(
        "#onetrust-consent-sdk, #onetrust-banner-sdk, #onetrust-pc-sdk",
        "#onetrust-reject-all-handler, .ot-pc-refuse-all-handler",
    ),
    "Osano": ConsentPlatform(".osano-cm-window", ".osano-cm-denyAll, .osano-cm-deny"),
    "Quantcast": ConsentPlatform("#qc-cmp2-container, .qc-cmp2-container"),
    "Sourcepoint": ConsentPlatform(
        "[id^=sp_message_container], [id^=sp_message_iframe]",
        ".sp_choice_type_13, .sp_choice_type_REJECT_ALL",
    ),
    "TrustArc": ConsentPlatform(
        "#truste-consent-track, #consent_blackbar, .truste_box_overlay, .truste_overlay",
        "#truste-consent-required",
    ),
    "Usercentrics": ConsentPlatform(
        "#usercentrics-root, #usercentrics-cmp-ui", "[data-testid=uc-deny-all-button], .uc-deny-button"
    ),
}
DIALOGS = ", ".join(platform.dialog for platform in PLATFORMS.values())
REFUSALS = ", ".join(platform.refusal for platform in PLATFORMS.values() if platform.refusal)

"""The few words in which a stock state is reported, and the many in which shops state it."""

import re
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple


class Stock(StrEnum):
    """From the most to the least available."""

    IN = "In stock"
    PRE_ORDER = "Pre-order"
    BACK_ORDER = "Back-order"
    OUT = "Out of stock"
    DISCONTINUED = "Discontinued"


class Offer(NamedTuple):
    price: Decimal | None = None
    stock: Stock | None = None


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(" ".join(phrase.split()) for phrase in phrases.split(",")))


# The values of schema.org's ItemAvailability, and of Open Graph, less their spaces.
_CODES = {
    Stock.IN: "instock instoreonly onlineonly limitedavailability madetoorder available availablefororder",
    Stock.PRE_ORDER: "preorder presale pending",
    Stock.BACK_ORDER: "backorder",
    Stock.OUT: "outofstock soldout oos reserved",
    Stock.DISCONTINUED: "discontinued",
}

# Denials come first, since they hold the words that they deny.
_WORDING = {
    Stock.DISCONTINUED: _any_of(r"""
        discontinued, no longer (?:available|sold), nicht mehr (?:lieferbar|verfügbar|erhältlich),
        descatalogado, descontinuado, fuori produzione, снят с производства, 販売終了, 已下架, 단종
    """),
    Stock.PRE_ORDER: _any_of(r"""
        pre-?order, vorbestell, pr[ée]-?commande, pre-?venta, pré-venda, preordin, przedsprzedaż,
        предзаказ, ön sipariş, förbeställ, 预售, 預購, 予約受付, 예약 ?판매
    """),
    Stock.BACK_ORDER: _any_of(r"back-? ?order, nachbestellt, réapprovisionnement, под заказ, 取り寄せ"),
    Stock.OUT: _any_of(r"""
        out of stock, sold out, not in stock, no stock, \b0 in stock, unavailable, not (?:currently
        )?available, me when[a-z' ]*(?:available|in stock), back in stock soon, ausverkauft, vergriffen,
        nicht (?:auf lager|verfügbar|lieferbar|vorrätig), rupture, épuisé, indisponible, (?:non|no|plus)
        disponib, agotad, sin (?:stock|existencias), esgotad, indisponível, fora de estoque, esaurit,
        uitverkocht, niet (?:op voorraad|leverbaar|beschikbaar), niedostępn, brak w magazynie, wyprzedan,
        нет в наличии, немає в наявності, распродан, stokta yok, tükendi, slut i lager, slutsåld, ej i
        lager, u[td]sol[dg]t, ikke på lager, loppuunmyyty, ei varastossa, 缺货, 缺貨, 无货, 售罄, 售完,
        在庫切れ, 在庫なし, 売り切れ, 品切れ, 품절
    """),
    Stock.IN: _any_of(r"""
        in stock, only \d+ left, ^(?:availability:? )?available(?: now| online)?\W*$, ready to ship,
        usually ships, auf lager, lieferbar, sofort verfügbar, vorrätig, en stock, ^disponible\W*$, em
        (?:estoque|stock), ^disponibile\W*$, disponibilità immediata, op voorraad, w magazynie,
        ^(?:produkt )?dostępny\W*$, в наличии, в наявності, stokta, \bi lager, på lager, varastossa,
        有货, 现货, 現貨, 在庫あり, 재고 ?있음
    """),
}  # fmt: skip

BUY = _any_of(r"""
    add to (?:shopping |my )?(?:cart|basket|bag|trolley), buy (?:it )?now, in den
    (?:warenkorb|einkaufswagen), jetzt kaufen, ajouter au panier, (?:añadir|agregar) a(?:l| la)
    (?:carrito|cesta), ^comprar, adicionar ao, aggiungi al carrello, in (?:de |mijn
    )?winkel(?:wagen|mand), do koszyka, в корзину, ^купить, sepete ekle, lägg i (?:varu|kund), l[æe]gg? i
    (?:handle)?kurv, ostoskoriin, 加入购物车, 加入購物車, カートに入れる, 장바구니 ?담기
""")


def stock_coded(value: str) -> Stock | None:
    """From structured data, where shops also put their own words."""
    code = re.sub(r"[\s_-]", "", re.split("[/:#]", value.strip().rstrip("/"))[-1]).lower()
    return next((stock for stock, codes in _CODES.items() if code in codes.split()), stock_worded(value))


def stock_worded(text: str) -> Stock | None:
    return next((stock for stock, wording in _WORDING.items() if wording.search(text.lower())), None)

import pytest

from sitesift import InputError, lexicon
from sitesift.extract.products.stock import own_stock_phrases
from tests.extract.products.shop import BUY, NAME, json_ld, offer, offer_in, product
from tests.lexicon.test_words import LANGUAGES

PRICED = f'{NAME}<p class="price">$19.99</p>'
IN, OUT = "In stock", "Out of stock"
# In stock, out of stock, and the buy button.
WORDS = {
    "ar": ("متوفر في المخزون", "غير متوفر", "أضف إلى السلة"),
    "bg": ("В наличност", "Няма в наличност", "Добави в количката"),
    "bn": ("স্টকে আছে", "স্টকে নেই", "কার্টে যোগ করুন"),
    "cs": ("Skladem", "Není skladem", "Přidat do košíku"),
    "da": ("På lager", "Ikke på lager", "Læg i kurv"),
    "de": ("Auf Lager", "Nicht auf Lager", "In den Warenkorb"),
    "el": ("Άμεσα διαθέσιμο", "Μη διαθέσιμο", "Προσθήκη στο καλάθι"),
    "en": ("Only 3 left", "Sold out", "Add to your bag"),
    "es": ("Hay existencias", "Agotado", "Añadir al carrito"),
    "fa": ("موجود در انبار", "ناموجود", "افزودن به سبد خرید"),
    "fi": ("Varastossa", "Ei varastossa", "Lisää ostoskoriin"),
    "fr": ("En stock", "Rupture de stock", "J’achète"),
    "he": ("קיים במלאי", "המוצר אינו במלאי", "הוספה לסל"),
    "hi": ("स्टॉक में है", "स्टॉक में नहीं है", "कार्ट में जोड़ें"),
    "hu": ("Készleten", "Nincs készleten", "Kosárba"),
    "id": ("Stok tersedia", "Stok habis", "Tambah ke keranjang"),
    "it": ("Disponibile", "Non disponibile", "Aggiungi al carrello"),
    "ja": ("在庫あり", "在庫切れ", "カートに入れる"),
    "ko": ("재고 있음", "일시 품절", "구매하기"),
    "ms": ("Ada stok", "Tiada stok", "Tambah ke troli"),
    "nb": ("På lager", "Utsolgt", "Legg i handlekurv"),
    "nl": ("Op voorraad", "Niet op voorraad", "In winkelwagen"),
    "pl": ("Dostępny", "Produkt niedostępny", "Dodaj do koszyka"),
    "pt": ("Em estoque", "Esgotado", "Adicionar ao carrinho"),
    "ro": ("În stoc", "Stoc epuizat", "Adaugă în coș"),
    "ru": ("В наличии", "Нет в наличии", "В корзину"),
    "sk": ("Na sklade", "Nie je na sklade", "Do košíka"),
    "sv": ("I lager", "Slut i lager", "Lägg i varukorg"),
    "th": ("มีสินค้า", "ไม่มีสินค้า", "หยิบใส่ตะกร้า"),
    "tr": ("Stokta var", "Stokta yok", "SEPETE EKLE"),
    "uk": ("Є в наявності", "Немає в наявності", "До кошика"),
    "ur": ("اسٹاک میں ہے", "اسٹاک میں نہیں", "کارٹ میں شامل کریں"),
    "vi": ("Còn hàng", "Hết hàng", "Thêm vào giỏ"),
    "zh": ("有货", "没有货", "加入购物车"),
}


def stock_in(shown, stated=None):
    return offer_in(PRICED + shown, json_ld(product(offer(19.99, stated))) if stated else "")[1]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_its_words_for_stock(language):
    available, gone, buy = WORDS[language]
    shown = f"<p>{available}</p>", f"<p>{gone}</p>", f"<button>{buy}</button>"
    assert list(map(stock_in, shown)) == [IN, OUT, IN]


@pytest.mark.parametrize("topic", ["stock.in", "stock.out", "stock.buy", "product.sku", "product.others"])
def test_the_search_in_ascii_finds_what_the_whole_pattern_does(topic):
    texts = ["adauga in cos", "precommande", "legg i kurv", "codigo", "in stoc", *lexicon.words(topic)]
    for text in filter(str.isascii, texts):
        assert bool(lexicon.search(f"<{topic}>", text)) == bool(lexicon.pattern(f"<{topic}>").search(text))


@pytest.mark.parametrize(
    ("shown", "stock"),
    [
        ("<button>Email me when back in stock</button>", OUT),
        ("<p>Get notified by email when this product is in stock.</p>", OUT),
        ("<p>Benachrichtigen, sobald lieferbar</p>", None),
        ("<p>Not yet in stock</p>", OUT),
        ("<table><tr><th>In stock</th><td>No</td></tr></table>", OUT),
        ("<p>In stock: <b>0</b></p>", OUT),
        ("<p>In stock: <b>10</b></p>", IN),
        ("<p>Available on backorder</p>", "Back-order"),
        ("<p>No longer available</p>", "Discontinued"),
        (f'<label>Red: sold out</label><p style="display: none">Sold out</p>{BUY}', IN),
        (f"<p>Chat is unavailable</p>{BUY}<p>Unavailable for store pickup</p>", IN),
        (f"<p><b>6,881</b> sold</p>{BUY}", IN),
        ("<button disabled>Add to basket</button>", None),
        ("", None),
    ],
)
def test_stock_is_told_in_the_same_few_words(shown, stock):
    assert stock_in(shown) == stock


@pytest.mark.parametrize(
    ("stated", "shown", "stock"),
    [
        ("InStock", "<p>Sold out</p>", OUT),
        ("InStock", "<button disabled>Sold out</button>", OUT),
        ("InStock", "<p>Out of stock</p><button disabled>Add to basket</button>", OUT),
        ("InStock", "<button>Pre-order</button>", "Pre-order"),
        ("InStock", f"<span class=badge>Sold out</span>{BUY}", IN),
        ("InStock", "<button disabled>Add to basket</button>", IN),
        ("OutOfStock", f"<p>In stock</p>{BUY}", IN),
        ("OutOfStock", BUY, IN),
        ("OutOfStock", f"<p hidden>Sold out</p>{BUY}", OUT),
        ("BackOrder", BUY, "Back-order"),
    ],
)
def test_the_data_the_words_and_the_button_vote(stated, shown, stock):
    assert stock_in(shown, stated) == stock


@pytest.fixture
def words_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SITESIFT_STOCK_WORDS", str(file := tmp_path / "words.txt"))
    own_stock_phrases.cache_clear()
    yield file
    own_stock_phrases.cache_clear()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_users_add_phrases_of_their_own(words_file, encoding):
    lines = [
        "# Croatian",
        "In stock: Na zalihi",
        "",
        "out-of-stock: “nema na zalihi”",
        "Pre-order: stiže (uskoro)",
    ]
    words_file.write_text("\r\n".join([*lines, "in stock: vorrätig", "Back-order: in stock soon"]), encoding)
    shown = [
        "Na zalihi!",
        "NEMA NA ZALIHI",
        "Stiže (uskoro)",
        "Nicht vorrätig",
        "In stock soon",
        "Na zalihima",
    ]

    assert [stock_in(f"<p>{text}</p>") for text in shown] == [IN, OUT, "Pre-order", OUT, "Back-order", None]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (None, "cannot be read"),
        ("In stock: ima\nrasprodano", "line 2 .* is 'rasprodano': write a state, a colon and a phrase"),
        ("Gone: rasprodano", "The states are In stock, Pre-order"),
        ("In stock: ima\nOut of stock: Ima", "line 2 .* gives 'ima' a second state"),
    ],
)
def test_a_faulty_file_of_phrases_is_refused_in_one_line(words_file, text, fault, cli):
    if text:
        words_file.write_text(text)
    with pytest.raises(InputError, match=fault):
        own_stock_phrases()
    ran = cli("check")
    assert (ran.status, ran.err.count("\n"), "SITESIFT_STOCK_WORDS" in ran.err) == (2, 1, True)

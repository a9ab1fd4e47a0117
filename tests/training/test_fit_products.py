import json

from sitesift.extract.products.weights import ProductWeights
from training.fit_products import main
from training.search import applied, values_of


def write_set(folder, markup, **labels):
    (folder / "pages").mkdir(parents=True)
    for number in range(5):
        (folder / "pages" / f"{number}.html").write_text(markup, "utf-8")
    pages = {number: {"url": f"https://{folder.name}{number}.example/a", **labels} for number in range(5)}
    (folder / "truth.json").write_text(json.dumps({"pages": pages}))


def test_a_weight_that_misreads_every_shop_is_moved(tmp_path, capsys):
    shop = "<h1>Kettle</h1><p class=price>$19.99</p><button>Add to cart</button><p>Model: K-170</p>"
    write_set(tmp_path / "products", shop, price=["19.99"], availability=["InStock"], sku=["K-170"])
    write_set(tmp_path / "articles", "<h1>Tea</h1><p>It is hot.</p>")

    with applied(ProductWeights, values_of(ProductWeights) | {"sku_labelled_model": 0.6, "min_sku": 1.0}):
        main([str(tmp_path)])
        assert ProductWeights.sku_labelled_model >= ProductWeights.min_sku

    printed = capsys.readouterr().out
    assert "10 of 10 product pages" in printed
    assert "0 of 5 other pages" in printed

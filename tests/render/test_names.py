import pytest

from sitesift.render.names import name_with_site


@pytest.mark.parametrize(
    ("name", "url", "shown"),
    [
        ("Legal", "https://www.plots.example/legal", "Legal (plots.example)"),
        ("Legal", "https://ann:secret@plots.example/", "Legal (plots.example)"),
        ("Docs", "https://docs.plots.example/", "Docs (docs.plots.example)"),
        ("Legal", "http://127.0.0.1:8000/", "Legal (127.0.0.1)"),
        ("Allotments", "https://lot.example/", "Allotments (lot.example)"),
        ("Terms – Plots", "https://docs.plots.example/", "Terms – Plots"),
        ("Terms | Green Plots", "https://green-plots.co.zz/", "Terms | Green Plots"),
        ("https://plots.example/legal", "https://plots.example/legal", "https://plots.example/legal"),
    ],
)
def test_a_name_gets_its_site_unless_it_has_it(name, url, shown):
    assert name_with_site(name, url) == shown

from sitesift.extract.entities import read_entities
from tests.extract.pages import parsed
from tests.extract.products.shop import json_ld

URL = "https://news.example/a"


def entities(*data):
    return read_entities(parsed(f"<html>{''.join(map(json_ld, data))}", URL))


def test_an_article_has_its_references_followed_and_its_markup_dropped():
    article = {
        "@type": "NewsArticle",
        "headline": "Tea &amp; <i>toast</i>",
        "author": [{"@id": "#desk"}, "Wire"],
        "datePublished": "2026-03-09",
        "keywords": "tea, toast",
        "image": {"url": "/a.jpg"},
    }
    assert entities({"@graph": [article, {"@type": "Person", "@id": "#desk", "name": "News desk"}]}) == [
        {
            "type": "article",
            "title": "Tea & toast",
            "authors": ["News desk", "Wire"],
            "publisher": None,
            "published": "2026-03-09",
            "modified": None,
            "section": None,
            "keywords": ["tea", "toast"],
            "description": None,
            "image": "https://news.example/a.jpg",
            "url": None,
        }
    ]


def test_a_recipe_has_flat_steps_and_times_in_minutes():
    section = {
        "@type": "HowToSection",
        "name": "Dough",
        "itemListElement": [{"text": "Mix."}, {"text": "Rest."}],
    }
    [recipe] = entities(
        {
            "@type": "Recipe",
            "name": "Bread",
            "recipeIngredient": ["500 g flour", "Salt"],
            "recipeInstructions": [section, "<p>Bake.</p><p>Cool.</p>"],
            "recipeYield": 2,
            "totalTime": "PT1H30M",
            "nutrition": {"calories": "240 kcal"},
        }
    )
    assert (recipe["ingredients"], recipe["steps"]) == (
        ["500 g flour", "Salt"],
        ["Mix.", "Rest.", "Bake.", "Cool."],
    )
    assert [recipe[key] for key in ("servings", "total_minutes", "prep_minutes", "calories")] == [
        "2",
        "90",
        None,
        "240 kcal",
    ]


def test_an_event_is_read_from_microdata():
    [event] = read_entities(
        parsed("""<div itemscope itemtype="https://schema.org/MusicEvent"><h1 itemprop=name>Brass night</h1>
        <time itemprop=startDate datetime=2026-03-09T20:00>Monday</time>
        <link itemprop=eventStatus href=https://schema.org/EventMovedOnline>
        <p itemprop=location itemscope><b itemprop=name>Town hall</b>
        <i itemprop=address>1 Market Square</i></p>
        <p itemprop=offers itemscope><meta itemprop=price content=12>
        <meta itemprop=priceCurrency content=GBP>""")
    )
    keys = "type", "start", "status", "venue", "address", "price", "currency"
    expected = ["event", "2026-03-09T20:00", "moved online", "Town hall", "1 Market Square", "12", "GBP"]
    assert [event[key] for key in keys] == expected


def test_a_job_has_its_places_and_its_pay():
    [job] = entities(
        {
            "@type": "JobPosting",
            "title": "Baker",
            "hiringOrganization": {"name": "Corner shop"},
            "jobLocation": {"address": {"addressLocality": "Leeds", "addressCountry": {"name": "GB"}}},
            "jobLocationType": "TELECOMMUTE",
            "employmentType": ["FULL_TIME"],
            "baseSalary": {
                "currency": "GBP",
                "value": {"minValue": 12.5, "maxValue": 14, "unitText": "HOUR"},
            },
        }
    )
    keys = "company", "locations", "employment_types", "salary_min", "salary_max", "salary_period", "currency"
    expected = ["Corner shop", ["Leeds, GB", "Remote"], ["full time"], "12.5", "14", "hour", "GBP"]
    assert [job[key] for key in keys] == expected


def test_one_thing_described_twice_is_one_record_but_each_day_of_an_event_is_its_own():
    article = {"@type": "Article", "headline": "Tea"}
    days = [{"@type": "Event", "name": "Fair", "startDate": day} for day in ("2026-03-09", "2026-03-10")]
    found = entities(article, article | {"author": "Wire"}, days, {"@type": "WebSite", "name": "News"})
    assert [(each["title"], each.get("authors")) for each in found] == [
        ("Tea", ["Wire"]),
        ("Fair", None),
        ("Fair", None),
    ]


def test_a_page_that_is_not_html_has_none():
    assert read_entities(parsed('{"temperature": 12}')) == []


def test_references_that_loop_are_followed_only_so_far():
    loop = [{"@id": "#bread"}] * 60
    [recipe] = entities(
        {
            "@type": "Recipe",
            "@id": "#bread",
            "name": "Bread",
            "itemListElement": loop,
            "recipeInstructions": loop,
        }
    )
    assert len(recipe["steps"]) < 1_000

from sitesift.extract.examples import example_of_pairs


def test_a_value_typed_in_an_ascii_locale_keeps_its_accents():
    argument = "name=Café".encode().decode("ascii", "surrogateescape")
    assert example_of_pairs([argument], records=False) == {"name": "Café"}

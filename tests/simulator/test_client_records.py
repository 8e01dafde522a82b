from scripts.client_records import TARGET, source


def test_the_records_are_those_of_the_gateways_schemas():
    assert TARGET.read_text(encoding="utf-8") == source(), "Run `python -m scripts.client_records`."

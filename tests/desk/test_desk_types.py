"""The page's type check is only as true as its declarations of the API's answers."""

from evidesk.settings import Settings
from evidesk_gateway.app import create_app
from scripts.api_types import TYPES, declarations


def test_the_pages_types_are_those_of_the_api(tmp_path):
    spec = create_app(Settings(data_dir=tmp_path, predictor_url="http://127.0.0.1:9")).openapi()
    is_current = TYPES.read_text() == declarations(spec)
    assert is_current, "The API has changed. Run `python -m scripts.api_types`, and then scripts/check_js.sh."

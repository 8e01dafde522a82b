from uuid import uuid4

import pytest

from evidesk.client import Client


@pytest.fixture
def admin(stack):
    with Client(stack.url, stack.admin_token) as client:
        yield client


@pytest.fixture
def token(admin):
    return admin.create_user(f"Test checker {uuid4().hex}").token


@pytest.fixture
def checker(stack, token):
    with Client(stack.url, token) as client:
        yield client

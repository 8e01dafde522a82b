import pytest
from safetensors.numpy import load_file

from evidesk.errors import BadInputError, ConflictError
from evidesk.models import load_model, training_loop
from evidesk.models.pretraining import pretrain
from tests.support.tiny_models import run_pretrain_command, tiny_pairs

pytestmark = pytest.mark.slow


@pytest.fixture(params=["bilstm-pre", "bert"])
def train(request, settings, untrained_bert):
    start_from = untrained_bert if request.param == "bert" else None

    def run(folder, pairs=None, **options):
        return pretrain(
            request.param, pairs or tiny_pairs(), settings, folder, start_from=start_from, **options
        )

    return run


def stop_at_step_4(done, steps):
    if done == 4:
        raise KeyboardInterrupt


def test_an_interrupted_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    monkeypatch.setattr(training_loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "resumed", progress=stop_at_step_4)
    with pytest.raises(ConflictError, match="differs in: seed"):
        train(tmp_path / "resumed", seed=1)
    steps = []
    resumed = train(tmp_path / "resumed", progress=lambda done, _: steps.append(done))
    assert steps[0] == 4
    assert resumed == train(tmp_path / "straight")
    assert resumed.digest != train(tmp_path / "other", seed=1).digest
    assert {path.suffix for path in (tmp_path / "resumed").iterdir()} == {".json", ".safetensors"}


def test_a_finished_folder_is_not_trained_again_or_passed_off_as_another_run(train, tmp_path):
    assert train(tmp_path / "base") == train(tmp_path / "base", progress=stop_at_step_4)
    with pytest.raises(ConflictError, match="corpus"):
        train(tmp_path / "base", tiny_pairs()[2:])


def test_another_bert_is_not_passed_off_as_bert_base(settings, bases):
    with pytest.raises(ConflictError, match="differs in: start_from"):
        pretrain("bert", tiny_pairs(), settings, bases["bert"])


def test_the_test_split_is_measured_and_not_learnt(train, tmp_path):
    measured = train(tmp_path / "all")
    unmeasured = train(tmp_path / "train", [pair for pair in tiny_pairs() if pair.split == "train"])
    assert measured.digest == unmeasured.digest
    assert 0 < measured.metrics["test_macro_f1"] <= 1
    assert unmeasured.metrics == {}


def test_bert_is_trained_throughout(bases, untrained_bert):
    before, after = (
        load_file(f"{untrained_bert}/model.safetensors"),
        load_file(bases["bert"] / "model.safetensors"),
    )
    assert all((after[f"bert.{name}"] != before[name]).any() for name in before if name.endswith("weight"))


def test_two_runs_cannot_share_a_folder(settings, tmp_path):
    def start_another(done, steps):
        pretrain("bilstm-pre", tiny_pairs(), settings, tmp_path / "base")

    with pytest.raises(ConflictError, match="Another process"):
        pretrain("bilstm-pre", tiny_pairs(), settings, tmp_path / "base", progress=start_another)


@pytest.mark.parametrize(
    ("name", "count", "out", "cause"),
    [
        ("bilstm-fine", 100, "base", "Choose from: bilstm-pre, bert"),
        ("bilstm-pre", 5, "base", "both evidence and other"),
        ("bilstm-pre", 100, ".", "already holds other files"),
        ("bilstm-pre", 100, "tiny-glove.txt", "Not a directory"),
    ],
)
def test_bad_requests(settings, tmp_path, name, count, out, cause):
    with pytest.raises(BadInputError, match=cause):
        pretrain(name, tiny_pairs()[:count], settings, tmp_path / out)


@pytest.mark.parametrize(
    ("name", "base", "wrong"),
    [
        ("bilstm-pre", "bilstm-pre", "bert"),
        ("bilstm-fine", "bilstm-pre", "bert"),
        ("bert", "bert", "bilstm-pre"),
    ],
)
def test_a_missing_base_names_the_command(settings, bases, tmp_path, name, base, wrong):
    for folder in (None, tmp_path, bases[wrong]):
        with pytest.raises(BadInputError, match=f"evidesk pretrain {base} "):
            load_model(name, settings, folder)


def test_the_command_trains_and_says_how_to_register(settings, tmp_path):
    result = run_pretrain_command(tmp_path, settings.data_dir)
    assert "step 15 of 15" in result.stderr
    assert "Word vectors: GloVe from tiny-glove.txt" in result.stdout
    assert "not served yet" in result.stdout
    model = load_model("bilstm-pre", settings, settings.data_dir / "pretrained" / "bilstm-pre")
    assert model.fingerprint()["base"] in result.stdout

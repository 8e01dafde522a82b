from deploy.containers.engine import IMAGE

# Each library whose own tests or headers the Dockerfile removes, at work.
_LIBRARIES = """
import mlflow.server, onnxruntime, pandas, pyarrow, sklearn.linear_model, torch, transformers
config = transformers.BertConfig(hidden_size=12, num_hidden_layers=1, intermediate_size=12)
model = transformers.BertForSequenceClassification(config)
model(torch.tensor([[1, 2]]), labels=torch.tensor([0])).loss.backward()
torch.optim.AdamW(model.parameters()).step()
print(*sklearn.linear_model.LogisticRegression().fit([[0], [9]], [0, 1]).predict(pandas.DataFrame([1, 8])))
"""


def test_the_trimmed_libraries_train_with_no_network_and_a_read_only_root(engine, images, report):
    confined = ["--rm", "--network=none", "--read-only", "--tmpfs=/tmp", "--cap-drop=ALL", IMAGE]

    assert engine("run", *confined, "python", "-c", _LIBRARIES) == "0 1"

    report(f"The image takes {engine.inspect(IMAGE)['Size'] / 1e9:.2f} GB.")

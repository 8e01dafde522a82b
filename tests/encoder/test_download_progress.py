from types import SimpleNamespace

from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from evidesk.encoder import files


def test_progress_never_goes_backwards_though_the_hub_counts_two_things(monkeypatch):
    def download(*_, tqdm_class):
        hub = XetDownloadProgressReporter(
            reconstruction_desc="", total=100, log_level=0, tqdm_class=tqdm_class
        )
        for received, written in (50, 10), (90, 40), (100, 100):
            counts = {"total_transfer_bytes_completed": received, "total_bytes_completed": written}
            rates = {"total_transfer_bytes_completion_rate": 1, "total_bytes_completion_rate": 1}
            hub.update_progress(SimpleNamespace(total_bytes=100, total_transfer_bytes=100, **counts, **rates))
            hub.transfer_bar.refresh()
            hub.reconstruction_bar.refresh()

    monkeypatch.setattr(files, "_from_hub", download)
    seen = []
    files.download_weights("a/model", None, lambda done, total: seen.append(done / total))

    assert seen == sorted(seen)
    assert seen[-1] == 1

"""Published evaluation sets, each at a fixed commit and with its sha256."""

from pathlib import Path

from eventlm.fetch.cache import from_url

# Weber et al. 2018; Koupaee et al. 2021
_CLOZE = (
    "https://raw.githubusercontent.com/StonyBrookNLP/elm-perturbations/"
    "19ca5224ef2db3d2eb527d50d3324ffdce909c0b/data/Inverse_Cloze_Data"
)
# Weber, Balasubramanian and Chambers 2018
_TENSORS = (
    "https://raw.githubusercontent.com/StonyBrookNLP/event-tensors/"
    "43c545cd48b40ec836f796957badf6c2b10c946e/data"
)
# The development set of Sakaguchi et al. 2021, as the CoCoGen project keeps it
_PROSCRIPT = (
    "https://raw.githubusercontent.com/madaan/CoCoGen/"
    "bd38f89955fcb30eaf4f824191d5be902c725966/data/proscript_script_generation/dev.jsonl",
    "610cd49343c949a665ce7a3f73ad1c3551447f72b7bc3fabe0503690b797d518",
)
PUBLISHED_SETS = {
    "nyt_val": (
        f"{_CLOZE}/inverse_cloze_val_2k.txt",
        "f2c753d284ceb61cebf4de382316e493ac6cec6509fa46bc5e2bf3e7014806c4",
    ),
    "nyt_test": (
        f"{_CLOZE}/inverse_cloze_test_2k.txt",
        "b054f5a78bd293fb4288a338191c779e1388a2532cef31689bc6f4576efd14fc",
    ),
    "blogs": (
        f"{_CLOZE}/inverse_cloze_2k_blogs.txt",
        "5d32653cbeab8bf97ceb1d612c45416e8e0f5ebb2366e79a264733075cef1d68",
    ),
    "novels": (
        f"{_CLOZE}/inverse_cloze_2k_novels.txt",
        "8c5898389a64cf41eb729366b19a1762f0628d97aa6f5a5cdfcd923dc0775022",
    ),
    "news": (
        f"{_CLOZE}/inverse_cloze_2k_news.txt",
        "c00b759f8571470fe9603794a99f9a415b7ffb39d990c4999b25d93288b3b0c7",
    ),
    "cmcnc": (
        f"{_TENSORS}/cmcnc_test_final.txt",
        "6f22fc9db225fc2ffa72110b9c4efd779760ac90859491ef768fa31fad54149d",
    ),
    "cmcnc_dev": (
        f"{_TENSORS}/cmcnc_dev.txt",
        "35db35db6d852de02cd1389d3090dafe01865e28ab38508d08e0524cb152fe7d",
    ),
    "mcnc": (
        f"{_TENSORS}/mcnc_test_final.txt",
        "03591387c2f8a14cccda030c828a5f9e03d876c0314aab4e18ae411830527fa7",
    ),
    "proscript": _PROSCRIPT,
    "proscript_dev": _PROSCRIPT,
}


def published_set(name: str) -> Path:
    return from_url(*PUBLISHED_SETS[name])

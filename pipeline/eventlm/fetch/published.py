"""The papers' Inverse Narrative Cloze sets (Weber et al. 2018; Koupaee et al. 2021)."""

from pathlib import Path

from eventlm.fetch.cache import from_url

_FOLDER = (
    "https://raw.githubusercontent.com/StonyBrookNLP/elm-perturbations/"
    "19ca5224ef2db3d2eb527d50d3324ffdce909c0b/data/Inverse_Cloze_Data"
)
PUBLISHED_SETS = {
    "nyt_val": (
        "inverse_cloze_val_2k.txt",
        "f2c753d284ceb61cebf4de382316e493ac6cec6509fa46bc5e2bf3e7014806c4",
    ),
    "nyt_test": (
        "inverse_cloze_test_2k.txt",
        "b054f5a78bd293fb4288a338191c779e1388a2532cef31689bc6f4576efd14fc",
    ),
    "blogs": (
        "inverse_cloze_2k_blogs.txt",
        "5d32653cbeab8bf97ceb1d612c45416e8e0f5ebb2366e79a264733075cef1d68",
    ),
    "novels": (
        "inverse_cloze_2k_novels.txt",
        "8c5898389a64cf41eb729366b19a1762f0628d97aa6f5a5cdfcd923dc0775022",
    ),
    "news": (
        "inverse_cloze_2k_news.txt",
        "c00b759f8571470fe9603794a99f9a415b7ffb39d990c4999b25d93288b3b0c7",
    ),
}


def published_set(name: str) -> Path:
    file_name, checksum = PUBLISHED_SETS[name]
    return from_url(f"{_FOLDER}/{file_name}", checksum)

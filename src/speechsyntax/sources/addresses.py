"""Where the public corpora are published, their checksums, and their sizes."""

from speechsyntax.config.errors import UserError

Archive = tuple[str, str | None]  # its address and its checksum
LIBRISPEECH_SHA256 = {
    "dev-clean": "76f87d090650617fca0cac8f88b9416e0ebf80350acb97b343a85fa903728ab3",
    "dev-other": "12661c48e8c3fe1de2c1caa4c3e135193bfb1811584f11f569dd12645aa84365",
    "test-clean": "39fde525e59672dc6d1551919b1478f724438a95aa55f874b576be21967e6c23",
    "test-other": "d09c181bba5cf717b3dee7d4d592af11a3ee3a09e08ae025c5506f6ebe961c29",
    "train-clean-100": "d4ddd1d5a6ab303066f14971d768ee43278a5f2a0aa43dc716b0e64ecbbbf6e2",
    "train-clean-360": "146a56496217e96c14334a160df97fffedd6e0a04e66b9c5af0d40be3c792ecf",
    "train-other-500": "ddb22f27f96ec163645d53215559df6aa36515f26e01dd70798188350adcb6d2",
}
TRAINING_SUBSETS = ("train-clean-100", "train-clean-360", "train-other-500")
OPENSLR = "https://www.openslr.org/"
OPENSLR_MIRRORS = ("https://openslr.trmal.net/", "https://openslr.elda.org/")
BABYSLM = "https://cognitive-ml.fr/downloads/baby-slm/"
PROVIDENCE_HOURS = 128
MINI_SUBSET, MINI_MD5 = "train-clean-5", "5df7d4e78065366204ca6845bb08f490"
LIBRISPEECH_BYTES_AN_HOUR = 63e6
BABYSLM_BYTES = {
    "syntactic/dev": 0.7e9,
    "syntactic/test": 7.7e9,
    "lexical/dev": 0.7e9,
    "lexical/test": 10.9e9,
    "Providence/audio": 13e9,
}


def librispeech_archive(subset: str) -> Archive:
    if subset == MINI_SUBSET:
        resource, checksum = 31, f"md5:{MINI_MD5}"
    elif subset in LIBRISPEECH_SHA256:
        resource, checksum = 12, f"sha256:{LIBRISPEECH_SHA256[subset]}"
    else:
        known = ", ".join([MINI_SUBSET, *LIBRISPEECH_SHA256])
        raise UserError(f"subsets: LibriSpeech has no '{subset}' to download. It has {known}.")
    return f"{OPENSLR}resources/{resource}/{subset}.tar.gz", checksum


def babyslm_archive(task: str, pair_set: str) -> Archive:
    """No checksums are published. A zip's own CRCs catch damage."""
    return f"{BABYSLM}evaluation_sets/{task}/{pair_set}.zip", None


def providence_archive() -> Archive:
    return f"{BABYSLM}training_sets/Providence/audio.zip", None


def mirrors_of(url: str) -> list[str]:
    return [url.replace(OPENSLR, mirror) for mirror in OPENSLR_MIRRORS if url.startswith(OPENSLR)]


def librispeech_hours(url: str) -> float:
    """A training subset's name gives them. Each of the others has about five."""
    last_word = url.removesuffix(".tar.gz").rpartition("-")[2]
    return float(last_word) if last_word.isdigit() else 5


def archive_bytes(url: str) -> float:
    babyslm = "/".join(url.removesuffix(".zip").split("/")[-2:])
    return BABYSLM_BYTES.get(babyslm) or librispeech_hours(url) * LIBRISPEECH_BYTES_AN_HOUR

"""The proteins of a study in the making, and every name that the files give them.

A file's aliases come in groups, one for each of its own ids. A group belongs to the protein whose
accession is its id or, failing that, with which it shares its surest name.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import pandas as pd

from protlens.formats import ids
from protlens.formats.contents import Contents, Rank
from protlens.identifiers import Match, Names, match, spellings, stems
from protlens.membership import among

_OWN = -1  # the rank of a group's id, and of a protein's accession
_OUTSIDE = "\0"  # before the id of a group that belongs to no protein
_NOTHING = Names([], [])


class Directory:
    def __init__(self, files: Sequence[Contents]) -> None:
        self.accessions: list[str] = []
        self._aliases = _aliases(files)
        self._groups = self._aliases.loc[self._aliases["rank"] == _OWN, ["group", "id", "family"]]
        surest = self._aliases.groupby("key", sort=False)["rank"].transform("min")
        # A group's id is no surer than another's claim to the same accession.
        self._usable = self._aliases[self._aliases["rank"] <= surest.clip(lower=Rank.ACCESSION)]
        self._links: pd.DataFrame | None = None
        self._indexed: dict[str, Names] = {}

    def add(self, names: Iterable[str]) -> set[str]:
        """Make a protein of each id that stands for none yet. Returns those ids."""
        names = list(names)
        found = self.match(names) if self.accessions else {}
        new = {
            name
            for name in names
            if not (found and found[name].accessions) and not ids.DATE.fullmatch(name)
        }
        if new:
            self.accessions = sorted({*self.accessions, *map(ids.bare, new)})
            self._links, self._indexed = None, {}
        return new

    def match(self, names: Iterable[str]) -> dict[str, Match]:
        """Each id's candidates. One that is also a name of some other protein lists that too."""
        known = set(self.accessions)
        found = {name: Match([name], "accession") if name in known else None for name in names}
        rest = [name for name, hit in found.items() if hit is None]

        @cache
        def indexed(kind: str) -> Names:
            if kind == "alias":
                keys = list({form.upper() for name in rest for form in spellings(name)})
                return Names.of(self._owned(self._usable[among(self._usable["key"], keys)]), kind)
            return self._index(kind)

        return {name: hit or _inside(match(name, indexed)) for name, hit in found.items()}

    def genes(self) -> pd.DataFrame:
        """``accession, gene``: each protein's best gene name."""
        rows = self._aliases[self._aliases["rank"].between(Rank.PREFERRED, Rank.GENE)]
        rows = rows.merge(self._linked(), on="group").sort_values(["via", "rank"], kind="stable")
        return rows.drop_duplicates("accession").rename(columns={"alias": "gene"})[
            ["accession", "gene"]
        ]

    def aliases(self) -> pd.DataFrame:
        """``accession, alias``, without the names that a protein outside the study also has."""
        rows = self._usable[["group", "alias", "key"]].merge(self._linked(), "left", on="group")
        rows = rows[~among(rows["key"], rows["key"][rows["accession"].isna()])]
        return rows.loc[
            rows["alias"] != rows["accession"], ["accession", "alias"]
        ].drop_duplicates()

    def _index(self, kind: str) -> Names:
        if kind not in self._indexed:
            tables = {"accession": self._proteins, "stem": lambda: stems(self._proteins())}
            table = (tables | {"gene": self.genes}).get(kind)
            self._indexed[kind] = Names.of(table(), kind) if table else _NOTHING
        return self._indexed[kind]

    def _by_accession(self, name: str) -> list[str]:
        own = ("accession", "stem")
        return match(name, lambda kind: self._index(kind) if kind in own else _NOTHING).accessions

    def _proteins(self) -> pd.DataFrame:
        return pd.DataFrame({"accession": self.accessions}, dtype="str")

    def _owned(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.merge(self._linked(), "left", on="group")
        return rows.assign(accession=rows["accession"].fillna(_OUTSIDE + rows["id"]))

    def _linked(self) -> pd.DataFrame:
        """``group, accession, via``; ``via`` is 0 where the group's id is the accession."""
        if self._links is not None:
            return self._links
        proteins = self._proteins()
        exact = among(self._groups["id"], self.accessions)
        others = self._groups[~exact]
        found = [
            (group, accession)
            for group, name in zip(others["group"].tolist(), others["id"].tolist(), strict=True)
            for accession in self._by_accession(name)
        ]
        links = self._groups.loc[exact, ["group", "id"]].rename(columns={"id": "accession"})
        links = pd.concat([links, pd.DataFrame(found, columns=links.columns).astype(links.dtypes)])
        links["via"] = 0
        for _, family in self._groups.groupby("family"):
            taken = links["accession"][links["group"].isin(family["group"])]
            free = proteins[~among(proteins["accession"], taken)]
            loose = family["group"][~family["group"].isin(links["group"])]
            if len(free) and len(loose):
                links = pd.concat([links, self._by_shared_names(loose, free, links)])
        self._links = links
        return links

    def _by_shared_names(
        self, groups: pd.Series, proteins: pd.DataFrame, links: pd.DataFrame
    ) -> pd.DataFrame:
        sure = self._aliases.loc[self._aliases["rank"] <= Rank.GENE, ["group", "alias", "rank"]]
        sure = sure.merge(links[among(links["accession"], proteins["accession"])], on="group")
        names = pd.concat(
            [
                proteins.assign(name=proteins["accession"], held=_OWN),
                stems(proteins).rename(columns={"stem": "name"}).assign(held=_OWN),
                sure.assign(name=sure["alias"], held=sure["rank"].clip(lower=Rank.ACCESSION)),
            ]
        )[["accession", "name", "held"]]
        names = names.assign(key=names["name"].str.upper())
        rows = self._aliases[among(self._aliases["key"], names["key"])]
        rows = rows[rows["group"].isin(groups)].merge(names, on="key")
        # A protein's gene name that is only a group's synonym is, as often as not, another gene.
        rows = rows[(rows["held"] == _OWN) | (rows["rank"] < Rank.SYNONYM)]
        doubt = 20 * rows["held"].astype(int) + 2 * rows["rank"] + (rows["name"] != rows["alias"])
        rows = rows.assign(doubt=doubt)
        for side in ("accession", "group"):
            rows = rows[rows["doubt"] == rows.groupby(side)["doubt"].transform("min")]
        rows = rows.drop_duplicates(["group", "accession"])
        # Several groups may be one protein, or one gene, but a loose name decides nothing.
        firm = (rows["held"] == _OWN) & (rows["rank"] <= Rank.GENE)
        firm |= (rows["held"] == Rank.ACCESSION) & (rows["rank"] <= Rank.ACCESSION)
        rows = rows[firm | ~rows["accession"].duplicated(keep=False)]
        return rows[["group", "accession"]].assign(via=1)


def _inside(found: Match) -> Match:
    if all(accession.startswith(_OUTSIDE) for accession in found.accessions):
        return Match([])
    return Match([accession.removeprefix(_OUTSIDE) for accession in found.accessions], found.by)


def _aliases(files: Sequence[Contents]) -> pd.DataFrame:
    """``group, family, id, alias, key, rank``, with a row for each group's own id.

    A family is the groups of one file, or of all of STRING's files, which share their ids.
    """
    parts = [pd.DataFrame({"id": [], "alias": []}, dtype="str").assign(rank=0, family=0)]
    for number, contents in enumerate(files):
        if (rows := contents.tables.get("aliases")) is not None:
            family = len(files) if contents.format.startswith("STRING") else number
            parts.append(rows[["id", "alias", "rank"]].assign(family=family))
    rows = pd.concat(parts, ignore_index=True).astype({"rank": "int8", "family": "int16"})
    rows = rows[rows["alias"] != ""]
    rows["group"] = rows.groupby(["family", "id"], sort=False).ngroup()
    groups = rows.drop_duplicates("group")
    local = pd.Series(list(map(ids.without_taxon, groups["id"].tolist())), groups.index, "str")
    rows = pd.concat(
        [
            groups.assign(alias=groups["id"], rank=_OWN),
            groups.assign(alias=local, rank=int(Rank.ACCESSION))[local != groups["id"]],
            rows,
        ],
        ignore_index=True,
    )
    return rows.assign(key=rows["alias"].str.upper(), rank=rows["rank"].astype("int8"))

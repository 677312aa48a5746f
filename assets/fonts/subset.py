"""Rebuilds the embedded fonts from Debian's fonts-inter, with python3-fonttools.

Usage: python3 subset.py /usr/share/fonts/opentype/inter
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

RANGES = "20-7E,A0-17F,218-21B,384-3CE,400-45F,490-491,1D62,2010-2026,2070-208E,20AC"
SYMBOLS = "×−±√→←↑↓≈≤≥✓⌘⇧∞⅓□"


def build(source: Path, target: Path) -> None:
    font = TTFont(source, recalcTimestamp=False)
    # The app does no shaping, so tabular digits replace the proportional ones.
    gsub = font["GSUB"].table
    tabular: dict[str, str] = {}
    for record in gsub.FeatureList.FeatureRecord:
        if record.FeatureTag == "tnum":
            for index in record.Feature.LookupListIndex:
                for table in gsub.LookupList.Lookup[index].SubTable:
                    tabular.update(getattr(table, "ExtSubTable", table).mapping)
    for table in font["cmap"].tables:
        for digit in range(ord("0"), ord("9") + 1):
            if digit in table.cmap:
                table.cmap[digit] = tabular.get(table.cmap[digit], table.cmap[digit])

    options = subset.Options(layout_features=["kern"], hinting=False, desubroutinize=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(RANGES), text=SYMBOLS)
    subsetter.subset(font)
    font.save(target)


for name in ("Inter-Regular.otf", "Inter-SemiBold.otf"):
    build(Path(sys.argv[1]) / name, Path(__file__).parent / name)

package format

import (
	"strconv"
	"strings"
)

// TimesColumn writes a ratio for each row, all with the most decimals that Times gives any of them.
func TimesColumn[Row any](rows []Row, ratio func(Row) float64) []string {
	return column(rows, ratio, Times, 1, "×")
}

// PercentColumn is TimesColumn for fractions.
func PercentColumn[Row any](rows []Row, fraction func(Row) float64) []string {
	return column(rows, fraction, Percent, 100, "%")
}

func column[Row any](rows []Row, value func(Row) float64, write func(float64) string, scale float64, unit string) []string {
	const mostDecimals = 6
	decimals := 0
	for _, row := range rows {
		_, digits, _ := strings.Cut(strings.TrimSuffix(write(value(row)), unit), ".")
		decimals = min(max(decimals, len(digits)), mostDecimals)
	}
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = strconv.FormatFloat(scale*value(row), 'f', decimals, 64) + unit
	}
	return texts
}

// TimesWithin writes one ratio of a column that is too long for TimesColumn.
// No ratio in the column differs from 1 by more than maxDeviation.
func TimesWithin(ratio, maxDeviation float64) string {
	decimals := 2
	if maxDeviation < 0.05 {
		decimals = 3
	}
	return strconv.FormatFloat(ratio, 'f', decimals, 64) + "×"
}

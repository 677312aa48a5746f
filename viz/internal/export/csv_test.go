package export

import (
	"strings"
	"testing"

	"ringscope/viz/internal/model/fleet"
	"ringscope/viz/internal/model/scenario"
	"ringscope/viz/internal/result"
)

func TestANameStaysTextInASpreadsheet(t *testing.T) {
	spec, _ := scenario.DefaultRing().With(scenario.Settings{"fleet": string(scenario.FleetOf([]fleet.Server{{Name: `=1+1,"x"`, Weight: 1}}))})
	m, err := result.Run(t.Context(), result.Measure{Ring: spec}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := CSV(m); !strings.Contains(got, "\n"+`"'=1+1,""x""",1,false,160,0,`) {
		t.Errorf("the CSV is\n%s", got)
	}
}

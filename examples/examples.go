// Package examples holds the models that the workbench offers as a start.
package examples

import "embed"

// Models holds one file for each model.
//
//go:embed bmi.txt calendar.txt camera.uvl checkout.txt
var Models embed.FS

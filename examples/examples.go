// Package examples holds the models that the workbench offers as a start.
package examples

import "embed"

// Models holds one file for each model.
//
//go:embed checkout.txt camera.uvl
var Models embed.FS

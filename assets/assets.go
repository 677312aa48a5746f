// Package assets holds the files that are built into the app.
package assets

// Package swatch draws an image of two colours and names them again, so that an answer can show that an image arrived.
package swatch

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"slices"
)

// colours have one common name each. A model that guesses says red or blue, so those are not among them.
var colours = map[string]color.RGBA{
	"yellow": {255, 255, 0, 255}, "purple": {128, 0, 160, 255}, "orange": {255, 140, 0, 255}, "green": {0, 160, 0, 255}, "black": {0, 0, 0, 255},
}

// Colours lists their names.
func Colours() []string { return slices.Sorted(maps.Keys(colours)) }

// Some providers refuse an image below about 30 pixels.
const side = 96

// Draw returns the data URL of a PNG with one colour on the left and one on the right.
func Draw(left, right string) string {
	picture := image.NewRGBA(image.Rect(0, 0, 2*side, side))
	for i, name := range []string{left, right} {
		draw.Draw(picture, image.Rect(i*side, 0, (i+1)*side, side), image.NewUniform(colours[name]), image.Point{}, draw.Src)
	}
	var data bytes.Buffer
	_ = png.Encode(&data, picture) // a buffer takes everything
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(data.Bytes())
}

// Names returns the names of the colours at the left and right edge.
func Names(picture image.Image) []string {
	bounds, names := picture.Bounds(), []string{"something else", "something else"}
	for i, x := range []int{bounds.Min.X, bounds.Max.X - 1} {
		for name, known := range colours {
			if color.RGBAModel.Convert(picture.At(x, bounds.Min.Y)) == known {
				names[i] = name
			}
		}
	}
	return names
}

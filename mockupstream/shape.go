package mockupstream

import "github.com/toolcert/toolcert/wire"

// Shape is an awkward but real way to send a reply. Each API writes those that it has.
type Shape = wire.Shape

// The shapes of calls and of bytes. Package wire has further ones.
const (
	ShapeEmptyRepeats   = wire.ShapeEmptyRepeats
	ShapeRepeatedHeader = wire.ShapeRepeatedHeader
	ShapeNoID           = wire.ShapeNoID
	ShapeNoIndex        = wire.ShapeNoIndex
	ShapeWholeCall      = wire.ShapeWholeCall
	ShapeInterleaved    = wire.ShapeInterleaved
	ShapeFinishStop     = wire.ShapeFinishStop
	ShapeNoFinish       = wire.ShapeNoFinish
	ShapeEmptyChoices   = wire.ShapeEmptyChoices
	ShapeNoUsage        = wire.ShapeNoUsage
	ShapeSplitName      = wire.ShapeSplitName
	ShapeCRLF           = wire.ShapeCRLF
	ShapeComments       = wire.ShapeComments
	ShapeSplitBytes     = wire.ShapeSplitBytes
)

// Shapes lists the shapes that are no defects, and belong to no single API.
func Shapes() []Shape { return wire.Shapes() }

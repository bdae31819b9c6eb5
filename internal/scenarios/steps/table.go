package steps

import (
	"fmt"
	"slices"
	"strings"
)

// readTable makes a value of each row below the header. It calls cell for each
// cell that is not empty, and then finish.
func readTable[T any](rows [][]string, columns []string, cell func(value *T, column, text string) error, finish func(*T) error) ([]T, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	header := make([]string, len(rows[0]))
	for i, title := range rows[0] {
		header[i] = strings.ToLower(title)
		if !slices.Contains(columns, header[i]) || slices.Contains(header[:i], header[i]) {
			return nil, fmt.Errorf("unknown or repeated column %q; the columns are %s", title, strings.Join(columns, ", "))
		}
	}
	values := make([]T, len(rows)-1)
	for i, row := range rows[1:] {
		for j, text := range row {
			if text == "" {
				continue
			}
			if err := cell(&values[i], header[j], text); err != nil {
				return nil, fmt.Errorf("row %d of the table: %s: %w", i+2, header[j], err)
			}
		}
		if err := finish(&values[i]); err != nil {
			return nil, fmt.Errorf("row %d of the table: %w", i+2, err)
		}
	}
	return values, nil
}

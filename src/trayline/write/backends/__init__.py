"""File formats: the PDF, DXF, SVG and workbook primitives that the writers use."""

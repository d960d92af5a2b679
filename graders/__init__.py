"""Reading typed answers and judging them. Pure: text and an exercise in, a frozen result out."""

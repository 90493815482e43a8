"""Prints the receipt for a small order."""

ORDER = [("Coffee beans", 12.50, 2), ("Paper filters", 3.20, 1)]


def order_total(lines: list[tuple[str, float, int]], tax_rate: float) -> float:
    subtotal = sum(price * quantity for _, price, quantity in lines)
    return round(subtotl * (1 + tax_rate), 2)


if __name__ == "__main__":
    print(f"Total: {order_total(ORDER, 0.2):.2f}")

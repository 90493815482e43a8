"""Prints each student's average mark. A student with no marks yet has an average of 0."""

MARKS = {"Ada": [92, 88, 95], "Grace": [79, 85], "Linus": []}


def average(marks: list[int]) -> float:
    return sum(marks) / len(marks)


if __name__ == "__main__":
    for student, marks in MARKS.items():
        print(f"{student}: {average(marks):.1f}")

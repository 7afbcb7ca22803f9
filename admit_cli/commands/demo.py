from admit_cli.commands import options as o


def demo(output_format: o.Format = "table") -> None:
    """Take a tour on example data. Writes no file.

    Example: admit demo
    """
    from admit_cli.jobs.demo import tour
    from admit_cli.views.demo import show_tour

    show_tour(tour(), output_format)

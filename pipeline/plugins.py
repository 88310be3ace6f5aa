"""This project's own perturbations, models and tasks. docs/extending.md in eventlm has examples.

    from eventlm.extend import perturbation

    @perturbation("swap")
    def swap(events, rng):
        i = rng.randrange(len(events) - 1)
        return [[*events[:i], events[i + 1], events[i], *events[i + 2 :]]]

Then: dvc exp run -S perturb.kind=swap
"""

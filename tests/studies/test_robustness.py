import numpy as np
import pytest

import fastact as fa
from fastact import nn
from fastact.studies import robustness
from fastact.studies.robustness import ACTIVATIONS
from fastact.studies.robustness.measuring import SHAPE_POINTS, make_layer

QUICK = {"widths": [12], "depths": [2], "seeds": 2, "epochs": 3}


@pytest.fixture(scope="module")
def study():
    return robustness(["PELU", "relu+tanh"], **QUICK)


@pytest.mark.parametrize(
    "name",
    [
        *ACTIVATIONS,
        "tanh",
        "PReLU+",
        "elu(alpha=0.3)",
        "parametric_swish",
        "rrelu(upper=0.5)",
        "per_channel_pelu",
        fa.softplus.with_params(beta=2),
        (np.sin, np.cos),
        nn.Combined([(np.sin, np.cos), "relu"]),
    ],
)
def test_a_pair_starts_from_one_shape_and_one_scale_of_weights(name):
    fixed, learnable = (
        nn.Network([nn.Dense(3), make_layer(name, learns)], 1, seed=0) for learns in (False, True)
    )
    assert len(learnable.values) > len(fixed.values)
    points = SHAPE_POINTS.reshape(-1, 1)
    np.testing.assert_allclose(fixed.predict(points), learnable.predict(points), atol=1e-5)


def test_only_the_learnable_shapes_move(study):
    elu = np.where(SHAPE_POINTS > 0, SHAPE_POINTS, np.expm1(SHAPE_POINTS))
    fixed, learned = (study.mean("shapes", activation="pelu", learnable=it) for it in (False, True))
    np.testing.assert_allclose(fixed, [elu, elu], atol=1e-6)
    assert np.abs(learned - elu).max() > 0.01


def test_the_summary_follows_from_the_runs(study):
    assert len(study.runs) == 2 * 2 * 2 * 2
    assert all(run["attacked_accuracy"] < run["clean_accuracy"] for run in study.runs)
    for effect in study.effects:
        fixed, learnable = np.reshape(
            [
                run["attacked_accuracy"]
                for run in study.runs
                if (run["activation"], run["adversarial"]) == effect[:2]
            ],
            (2, 2),
        )
        assert effect.attacked_fixed == pytest.approx(fixed.mean())
        assert effect.gain.mean == pytest.approx((learnable - fixed).mean())


def test_a_cell_repeats_whatever_runs_beside_it(study):
    alone = robustness("relu+tanh", **QUICK | {"seeds": 1}, seed=1)
    beside = [run for run in study.runs if (run["activation"], run["seed"]) == ("relu+tanh", 1)]
    for first, second in zip(alone.runs, beside, strict=True):
        np.testing.assert_equal(first | {"seconds": 0}, second | {"seconds": 0})


def test_a_result_lists_the_names_that_it_has(study):
    with pytest.raises(ValueError, match=r"no measure 'accuracy'.*'clean_accuracy'"):
        study.mean("accuracy")
    with pytest.raises(ValueError, match=r"no setting 'widths'.*'width'"):
        study.levels("widths")


def test_a_users_function_runs_under_its_label():
    study = robustness({"$mine": (np.sin, np.cos)}, **QUICK | {"seeds": 1, "epochs": 1})
    fixed = study.mean("shapes", activation="$mine", learnable=False)
    np.testing.assert_allclose(fixed[0], np.sin(SHAPE_POINTS), atol=1e-6)


def test_only_the_linear_network_collapses(study):
    assert study.collapses["linear"].error < 1e-5
    assert study.collapses["relu"].fitted_error > 0.02


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"epsilon": 8}, "at most 1"),
        ({"epsilon": float("nan")}, "epsilon"),
        ({"activations": ["softmax"]}, "not element-wise"),
        ({"activations": ["swiglu"]}, "not element-wise"),
        ({"seeds": 10**20}, "seeds must be at most"),
        ({"widths": [8, 8]}, "8 comes twice"),
        ({"depths": [0]}, "depth"),
    ],
)
def test_bad_settings_are_named(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        robustness(**keywords)

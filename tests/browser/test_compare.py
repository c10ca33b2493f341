from playwright.sync_api import expect


def test_scaling_matters_on_wine_and_its_alternative_opens_side_by_side(visitor):
    visitor.open("compare").click("Does my picture depend on my choices?")
    visitor.sees("your picture depends on the scaling").click("Open as a study")
    expect(visitor.study).to_have_value("Wine · Scaling: Centre only")
    visitor.open("compare").sees("The two pictures are different")
    expect(visitor.chart("first_projection")).to_contain_text("PC1 (99.8%)")
    expect(visitor.chart("second_projection")).to_contain_text("PC1 (36.2%")

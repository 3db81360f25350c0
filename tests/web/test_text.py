from workbench.web.text import plain


def test_markdown_is_escaped_except_for_joiners_inside_words():
    assert plain("gpt-4/my_nota_média") == "gpt-4/my_nota_média"
    assert plain("_a_ b__c -> d--e $1") == r"\_a\_ b\_\_c \-\> d\-\-e \$1"

"""Every host's course leaves with its keys, before and after its proposal is applied."""

from lxml import etree, html

from teachers_aid import Exports, Proposals
from tests.exchange.support import bare, files_in
from tests.support import markdown
from tests.test_hosts.option_shapes import OPTION_HOSTS
from tests.test_hosts.shapes import ACADEMY, HOSTS, SCHOOL
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases


def asked(file):
    def words(element):
        return html.fromstring(f"<p>{element.findtext('text')}</p>").text_content()

    return sorted(
        (
            words(prompt),
            [(words(a), a.get("fraction") == "100") for a in prompt.itersiblings("answer")],
        )
        for prompt in etree.fromstring(file.data).iter("questiontext")
    )


@on({"school": SCHOOL, **HOSTS, **OPTION_HOSTS})
def test_a_drafted_course_is_exported_as_the_host_stores_it(site):
    site.scope.user.is_superuser = True
    proposals, exports = Proposals(site.scope), Exports(site.scope)
    proposal = proposals.create(site.aid.draft([markdown()], workers=1).plan)
    proposals.approve(proposal.pk, proposal.digest)
    proposed = exports.proposal(proposal.pk, "cartridge")
    proposals.apply(proposal.pk, allow_live=True)
    stored = exports.course(site.root.pk, "cartridge")

    titles = []
    for file in (proposed, stored, exports.proposal(proposal.pk, "cartridge")):
        manifest = bare(files_in(file.data)["imsmanifest.xml"])
        ids, parts = manifest.xpath("//@identifier"), manifest.xpath("//item/@identifierref")
        assert (len(ids), len(parts)) == (len(set(ids)), len(set(parts)))
        titles.append(manifest.xpath("//item/title/text()"))
    assert titles[0] == titles[1] == titles[2]
    assert {title for title, _ in site.host.lessons() or []} <= set(titles[0])
    if questions := site.host.questions():
        assert asked(exports.course(site.root.pk, "moodle-xml")) == sorted(questions)


@only(ACADEMY)
def test_the_id_of_a_link_is_not_taken_for_that_of_a_test(site):
    site.scope.user.is_superuser = True
    other = site.drafted(SHORT, questions=1)
    proposal = site.review(site.aid.draft([markdown(SHORT)], questions=1).plan)
    proposal.operations.filter(data__action="attach").update(result_id=str(other["test1"]))

    assert len(asked(Exports(site.scope).proposal(proposal.pk, "moodle-xml"))) == 1

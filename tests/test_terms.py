import pytest

import asrfix
from asrfix import AsrfixError
from asrfix.sources.terms import Terms


@pytest.mark.parametrize(
    ("terms", "written", "meant"),
    [
        (["沈砚秋"], "请沈燕秋到前台来", "请沈砚秋到前台来"),
        (["沈砚秋"], "好，" * 99 + "请沈燕秋到前台来", "好，" * 99 + "请沈砚秋到前台来"),
        (["岚溪谷"], "周末我们去南西谷露营", "周末我们去岚溪谷露营"),
        (["单婧怡"], "下一位是善静怡同学", "下一位是单婧怡同学"),
        (["王堃旻"], "项目由王坤民负责", "项目由王堃旻负责"),
        (["布宜诺斯艾利斯"], "我们去了布宜诺艾利斯", "我们去了布宜诺斯艾利斯"),
        (["岚溪翠谷"], "周末我们去岚溪西翠谷露营", "周末我们去岚溪翠谷露营"),
        (["晨久传媒"], "他们收购了晨九传媒的股份", "他们收购了晨久传媒的股份"),
        (["沈砚秋"], "請沈 燕 秋到櫃檯來", "請沈 硯 秋到櫃檯來"),
        (["Docker\tdao ke"], "把服务装进刀克里面", "把服务装进Docker里面"),
        (["PostgreSQL"], "数据存在 post gress sql 里", "数据存在 PostgreSQL 里"),
        (["NumPy"], "先安装numpy再运行", "先安装NumPy再运行"),
        (["小红 -> 晓虹"], "小红来了，小红走了", "晓虹来了，晓虹走了"),
        (["张三 -> 张三丰"], "张三和张三丰", "张三丰和张三丰"),
    ],
)
def test_terms_are_mended(corrector, terms, written, meant):
    assert corrector.correct(written, terms=terms).text == meant


@pytest.mark.parametrize(
    ("terms", "text"),
    [
        (["石坚"], "我们没有时间了"),
        (["李想"], "他的理想是当一名医生"),
        (["张伟"], "小张为了考试天天熬夜"),
        (["沈砚秋", "沈燕秋"], "请沈燕秋到前台来"),
        (["南京大学"], "南京的大学很多"),
        (["中央电视台"], "他在中央电台工作了十年"),
        (["吴远"], "一共是五元钱"),
        (["废"], "你好"),
        (["水电废"], "这个月的水电废还没有交"),
        (["Apple", "JSON", "Redis"], "Then Jason ate an apple"),
        (["Transformer"], "这些 transformers 都很大"),
        (["沈砚秋"], "沈，燕秋来了"),
        (["NumPy", "GitHub"], "去 www.github.com 看 numpy.array 的说明"),
        (["Qzx++"], "我们用 Qzx++ 写程序"),
        (["Ansible"], "Nous allons travailler ensemble demain matin chez vous"),
    ],
)
def test_what_fits_or_is_listed_stays(corrector, terms, text):
    assert corrector.correct(text, terms=terms).text == text


def test_a_call_can_replace_the_loaded_list():
    corrector, text = asrfix.load(terms=["沈砚秋"]), "请沈燕秋到前台来"
    assert corrector.correct(text).text != text
    assert corrector.correct(text, terms=[]).text == text
    with pytest.raises(TypeError, match="list of terms"):
        corrector.correct(text, terms="沈砚秋")


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.txt", "\ufeff# names\r\n\r\n 沈砚秋 \r\n"),
        ("a.tsv", "term\tlabel_1\n沈砚秋\tPER\n"),
        ("a.txt", "沈砚秋 20\n岚溪谷 :1.5\n"),
        ("a.txt", "沈砚秋 shen3 yan4 qiu1\n"),
        ("a.txt", "沈砚秋\tshěn yàn qiū\n"),
        ("a.csv", 'term,reading\n"沈砚秋",shen yan qiu\n'),
    ],
)
def test_term_files_as_people_save_them(cli, tmp_path, name, saved):
    (tmp_path / name).write_bytes(saved.encode())
    (tmp_path / "in.txt").write_text("请沈燕秋到前台来", "utf-8")
    assert cli("correct", tmp_path / "in.txt", "--terms", tmp_path / name) == "请沈砚秋到前台来"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("重庆\tchong", "no reading"),
        ("重庆\tchong qxng", "no reading"),
        ("-> 对", "a rule"),
        ("张三、李四", "one a line"),
        ("PER\t张三", "first column"),
        ("长" * 101, "1 to 100"),
    ],
)
def test_a_malformed_term_is_named_with_its_line(line, message):
    with pytest.raises(AsrfixError, match=f"terms:2: .*{message}"):
        Terms(["北京", line])

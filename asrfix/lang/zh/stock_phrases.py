"""What Whisper invents over Mandarin silence, and what speakers really repeat."""

import re

from asrfix.lang.stock_phrases import StockPhrases, any_of

_SUBTITLES = "(?:小编|本|本片|本集|本视频|本期|以上)?(?:中文|中英|英文|繁体|简体|cc)?字幕"
_MAKER = "(?:社区|社群|字幕组|字幕社|工作室|志愿者|org|com)"
_MADE = "(?:提供|制作|翻译|校对|听写|整理|出品)"
_CREDIT = (
    f"{_SUBTITLES}由.{{0,16}}{_MAKER}(?:{_MADE}|与|和|及)+(?:的字幕)?"
    f"|由.{{0,16}}{_MAKER}{_MADE}的?字幕"
    f"|{_SUBTITLES}by.{{1,16}}"
    f"|{_SUBTITLES}(?:志愿者|组|{_MADE}[者人]?)?:(?:[a-z]{{2,20}}|[^的了是在有要没不吗呢]{{2,4}})"
    f"|[^的了是在给]{{2,8}}字幕组:?{_MADE}*(?:制作|出品)"
    "|.{2,4}独播剧场[a-z:]*"
)
_REQUEST = "请 敬请 欢迎 记得 别忘了 别忘记 不要忘记 不要忘了 麻烦 感谢 谢谢"
_ACTION = "点赞 按赞 点个赞 按个赞 订阅 一键三连 三连 投币 打赏 小铃铛"
_CHANNEL = "频道 栏目 视频 影片 节目"
_SHARING = "转发 分享 关注 收藏 评论 留言"
_BETWEEN = (
    "如果 若 你 您 你们 大家 各位 我 我们 的 的话 本 本期 这期 这个 今天 喜欢 不吝 帮 帮忙 给 "
    "并 并且 和 与 及 以及 加 还有 也 就 多多 一下 一定要 点击 打开 开启 按下 支持 观看 收看 "
    "哦 喔 哟 吧 啊 明镜 点点 :"
)
_APPEAL = (
    f"(?=.*{any_of(_REQUEST)})(?=.*{any_of(_ACTION)})"
    f"(?=(?:.*?{any_of(f'{_ACTION} {_CHANNEL} {_SHARING}')}){{2}}|.*三连)"
    f"{any_of(f'{_REQUEST} {_ACTION} {_CHANNEL} {_SHARING} {_BETWEEN}')}+"
)
_FAREWELL = "(?:谢谢|感谢|多谢)(?:大家|各位|您|你)?的?(?:观看|收看):?(?:(?:我们)?下[期次集]再?见)?"

STOCK_PHRASES = StockPhrases(
    invented=re.compile(f"{_CREDIT}|{_APPEAL}|{_FAREWELL}"),
    emphatic=re.compile(
        "(?:[对好是行不嗯啊哦噢呃哎唉诶喂来快走停别等谢拜的了啦呀吧]|没有|可以|加油|这个|那个|就是)+"
    ),
    endless=re.compile("[哈呵嘿嘻啦]+|[\\d〇零一幺二两三四五六七八九十百千万亿点]+"),
)

"""drawings.pdf: the DXF's sheets, plotted."""

from trayline.write.backends.pdf import POINTS_PER_M, Page, Pdf
from trayline.write.backends.plot import plot
from trayline.write.drawings.sheets import drawing_set
from trayline.write.schedule import Job, title


def files(job: Job) -> dict[str, bytes]:
    drawings = drawing_set(job.plan, title(job.plan), job.stamps)
    size = drawings.paper[0] * POINTS_PER_M, drawings.paper[1] * POINTS_PER_M
    left, bottom, right, top = (each * POINTS_PER_M for each in drawings.view)
    pdf, pages = Pdf(job, size, f"{title(job.plan)}: drawings"), []
    for sheet in drawings.sheets:
        pages.append(page := Page(pdf, bookmark=f"{sheet.number} {sheet.title}"))
        plot(page, sheet.shapes, (left, top), (right - left, top - bottom), sheet.window)
        plot(page, drawings.frame(sheet), (0, size[1]), size, (0, 0, *drawings.paper))
    return pdf.finish("drawings", pages)

# Installing, the source archive and the Debian package.

PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system
RELEASE = gemmgrade-$(shell sed -n 's/.*GEMMGRADE_VERSION "\(.*\)"/\1/p' harness/base/version.h)
PROGRAMS = gemm-harness gemm-grader
UNITS = grader/server/assets/gemmgrade.service grader/dispatch/assets/gemmgrade-work.service
installed = $(call quoted,$(DESTDIR)$(1))
INSTALLED_BIN = $(call installed,$(PREFIX)/bin)
INSTALLED_MAN = $(call installed,$(PREFIX)/share/man/man1)
INSTALLED_DOC = $(call installed,$(PREFIX)/share/doc/gemmgrade)
INSTALLED_UNITS = $(call installed,$(UNITDIR))

.PHONY: man install uninstall dist deb check-package

man: $(BUILD)/man/gemm-grader.1

$(BUILD)/man/gemm-grader.1: grader/package/man-pages $(addprefix $(BUILD)/,$(PROGRAMS))
	@sh $< $(@D) $(addprefix $(BUILD)/,$(PROGRAMS))

install: all
	install -d $(INSTALLED_BIN) $(INSTALLED_DOC)/docs $(INSTALLED_UNITS)
	install -m 755 $(addprefix $(BUILD)/,$(PROGRAMS)) $(INSTALLED_BIN)
	install -m 644 README.md $(INSTALLED_DOC)
	install -m 644 $(wildcard docs/*.*) $(INSTALLED_DOC)/docs
	@for unit in $(UNITS); do \
	    sh grader/package/relocate-unit $(call quoted,$(PREFIX)/bin/gemm-grader) \
	        < $$unit > $(INSTALLED_UNITS)/$${unit##*/} && \
	    chmod 644 $(INSTALLED_UNITS)/$${unit##*/} || exit 1; \
	done
	@if command -v help2man > /dev/null; then \
	    $(MAKE) --no-print-directory -s man && install -d $(INSTALLED_MAN) && \
	    install -m 644 $(BUILD)/man/*.1 $(INSTALLED_MAN); \
	else echo "No manual pages were installed: they need help2man (make deps install)." >&2; fi

uninstall:
	rm -f $(addprefix $(INSTALLED_BIN)/,$(PROGRAMS)) $(addprefix $(INSTALLED_UNITS)/,$(notdir $(UNITS)))
	rm -f $(foreach program,$(PROGRAMS),$(INSTALLED_MAN)/$(program).1 $(INSTALLED_MAN)/$(program)-*.1)
	rm -rf $(INSTALLED_DOC)

dist:
	@sh grader/package/source-archive $(BUILD)/$(RELEASE).tar.gz

deb: dist
	@sh grader/package/debian-package $(BUILD)/$(RELEASE).tar.gz

check-package: deb
	@sh tests/system/package/check-package $(BUILD)/$(subst -,_,$(RELEASE))_$$(dpkg --print-architecture).deb
